import { join } from 'node:path';
import type { SecretGrant, SecretGrantOf } from '@shared/secret-grant';
import { nameSet } from '../../../base/shell-syntax/arguments';
import { programOf } from '../../../base/shell-syntax/script';
import { subcommandOf } from '../../../base/shell-syntax/subcommand';
import type { Step } from '../../../engine/permissions/steps';
import { readGitFile } from '../../../engine/sandbox/git-config';
import type { Environment } from '../../../engine/sessions/environment';
import type { Provision, ProvisionContext } from '../provision';
import { hostAndPort, type Injection, isUnderPath, type OutgoingRequest } from '../proxy/injection';

const CLIENTS = nameSet('npm pnpm yarn bun');
const READING = nameSet(
  'install i ci add update up upgrade view info show outdated audit whoami search',
);
const WRITING = nameSet('publish unpublish deprecate dist-tag');
/** An audit is a POST that changes nothing. */
const AUDIT_PATH = '/-/npm/v1/security/';

interface Npmrc {
  /** By registry URL, the setting that holds its token and the header that carries it. */
  tokens: Map<string, { setting: string; scheme: string; token: string }>;
  cafile: string | undefined;
}

function readNpmrc(env: Environment, home: string): Npmrc {
  const lines = readGitFile(join(home, '.npmrc')).matchAll(
    /^[ \t]*([^\s;#=]+)[ \t]*=[ \t]*"?([^"\r\n]*)/gm,
  );
  const expand = (value: string): string =>
    value.trim().replace(/\$\{(\w+)\??\}/g, (_all, name) => env[name] ?? '');
  const settings = new Map([...lines].map(([, name = '', value = '']) => [name, expand(value)]));
  const tokens: Npmrc['tokens'] = new Map();
  for (const [setting, token] of settings) {
    const [, place, kind] = /^(\/\/.+?)\/?:(_authToken|_auth)$/.exec(setting) ?? [];
    if (place === undefined || token === '' || !URL.canParse(`https:${place}`)) continue;
    // The setting has no scheme. It is plain HTTP only where the user's own registry says so.
    const isPlain = [...settings.values()].some((value) =>
      `${value}/`.startsWith(`http:${place}/`),
    );
    const scheme = kind === '_auth' ? 'Basic' : 'Bearer';
    tokens.set(`${isPlain ? 'http' : 'https'}:${place}/`, { setting, scheme, token });
  }
  return { tokens, cafile: settings.get('cafile') };
}

export function npmGrants(step: Step, env: Environment, home: string): SecretGrant[] {
  const program = programOf(step) ?? '';
  if (!CLIENTS.has(program) || step.words.some(({ text }) => text === '--offline')) return [];
  const subcommand =
    subcommandOf(step)?.name ?? (program === 'yarn' && step.words.length === 1 ? 'install' : '');
  const writes = WRITING.has(subcommand);
  if (!writes && !READING.has(subcommand)) return [];
  return [...readNpmrc(env, home).tokens.keys()].map((registry) => ({
    kind: 'npm',
    registry,
    writes,
  }));
}

/** The proxy sets the header itself, as not every client reads a token from a variable. */
export function provideNpm(
  { registry, writes }: SecretGrantOf<'npm'>,
  home: string,
  context: ProvisionContext,
): Provision {
  const { tokens, cafile } = readNpmrc(context.outside.env, home);
  const entry = tokens.get(registry);
  if (entry === undefined) throw new Error(`~/.npmrc no longer has a token for ${registry}.`);
  context.learn(entry.token);
  const base = new URL(registry);
  const onlyReads = ({ method, url }: OutgoingRequest): boolean =>
    method === 'GET' ||
    method === 'HEAD' ||
    isUnderPath(url.pathname, base.pathname + AUDIT_PATH.slice(1));
  const injection: Injection = {
    label: "the user's npm token",
    hosts: [hostAndPort(base)],
    limit: `is only to ${writes ? 'use' : 'download from'} ${registry}`,
    covers: (request) =>
      request.url.origin === base.origin &&
      isUnderPath(request.url.pathname, base.pathname) &&
      // A token that the command made there would be its own to read.
      !/\/-\/(npm\/v1\/tokens|user\/|v1\/login)/.test(request.url.pathname) &&
      (writes || onlyReads(request)),
    async apply({ headers }): Promise<string[]> {
      headers.authorization = `${entry.scheme} ${entry.token}`;
      return [entry.token];
    },
  };
  return {
    // npm refuses to publish where it has no token at all.
    env: { [`npm_config_${entry.setting}`]: context.placeholderFor(registry) },
    injections: [injection],
    authorityFiles: cafile === undefined ? [] : [cafile],
  };
}
