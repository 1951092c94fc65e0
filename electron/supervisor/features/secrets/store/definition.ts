import type { ParsedInputOf } from '@shared/api/operator-api';
import { MAX_SECRET_CHARS, MIN_SECRET_CHARS } from '@shared/api/secrets';
import { WatchdeckError } from '@shared/errors';
import type { SecretScope } from '@shared/secret-grant';
import { normalizeHost } from '../../../engine/permissions/hosts';

export type Definition = ParsedInputOf<'secrets.add'>;

/** A placeholder in one of these would break the command, or its way to the proxy. */
const RESERVED_NAME = /^(PATH|HOME|SHELL|USER|TERM|TMPDIR|IFS|ENV|BASH_ENV|LD_.*|.*_PROXY)$/i;

function invalid(message: string): WatchdeckError {
  return new WatchdeckError('invalid_secret', message);
}

export function checkName(name: string): void {
  if (!/^[A-Za-z_]\w{0,99}$/.test(name)) {
    throw invalid(
      "A secret's name becomes a variable's: up to 100 letters, digits and _, with no digit first.",
    );
  }
  if (RESERVED_NAME.test(name))
    throw invalid(`Commands need ${name} as it is. Choose another name.`);
}

/** The value less the line end that `echo` adds. No error quotes it. */
export function checkedValue(name: string, given: string): string {
  const value = given.replace(/\r?\n$/, '');
  if (value.length < MIN_SECRET_CHARS || value.length > MAX_SECRET_CHARS) {
    throw invalid(
      `The value of ${name} must have ${MIN_SECRET_CHARS} to ${MAX_SECRET_CHARS} characters.`,
    );
  }
  if (/\p{Cc}/u.test(value)) {
    throw invalid(
      `The value of ${name} has a line break or a control character, which no HTTP header can carry.`,
    );
  }
  return value;
}

export function checkedScope({ hosts, methods = [], paths = [] }: Definition): SecretScope {
  if (hosts.length === 0) throw invalid('Name at least one host that the secret may be sent to.');
  const badMethod = methods.find((method) => !/^[a-z]+$/i.test(method));
  if (badMethod !== undefined) throw invalid(`"${badMethod}" is no HTTP method, such as GET.`);
  const badPath = paths.find((path) => !/^\/[^\s?#*]*$/.test(path));
  if (badPath !== undefined) {
    throw invalid(
      `"${badPath}" is no path. Write one such as /v1/charges, which stands for all under it too.`,
    );
  }
  return {
    hosts: [...new Set(hosts.map(normalizeHost))],
    ...(methods.length > 0 && { methods: methods.map((method) => method.toUpperCase()) }),
    ...(paths.length > 0 && { paths }),
  };
}
