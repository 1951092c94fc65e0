import { execFile } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, WatchdeckError } from '@shared/errors';
import { findOnPath } from '../../supervisor/base/runtime/find-program';
import type { ClientAdapter } from './adapter';

const PROBE_TIMEOUT_MS = 60_000;

export interface InstalledClient {
  path: string;
  version: string;
  /** It has the options that a launch uses, but is older than the version that the tests drive. */
  isUntested: boolean;
}

export function installAdvice({ npmPackage }: ClientAdapter): string {
  return `npm install -g ${npmPackage}@latest`;
}

/** Some clients take seconds to print their version, and npm has written it down. */
function packagedVersion(path: string, npmPackage: string): string | undefined {
  const manifest = join(dirname(realpathSync(path)), '..', 'package.json');
  if (!existsSync(manifest)) return undefined;
  const { name, version } = JSON.parse(readFileSync(manifest, 'utf8')) as Record<string, string>;
  return name === npmPackage ? version : undefined;
}

async function ask(path: string, option: string, env: NodeJS.ProcessEnv): Promise<string> {
  try {
    const running = promisify(execFile)(path, [option], { env, timeout: PROBE_TIMEOUT_MS });
    running.child.stdin?.end();
    const { stdout, stderr } = await running;
    return `${stdout}\n${stderr}`;
  } catch (error) {
    const message = `"${path} ${option}" failed, so mend or reinstall that client. ${messageOf(error).trim()}`;
    throw new WatchdeckError('client_broken', message);
  }
}

/** Refuses a client that is missing, broken, or too old for an option that a launch uses. */
export async function findClient(
  adapter: ClientAdapter,
  env: NodeJS.ProcessEnv,
): Promise<InstalledClient> {
  const { command, title, testedVersion, neededOptions } = adapter;
  const path = findOnPath(command, env);
  if (path === undefined) {
    const message = `${title} is not installed: there is no "${command}" on PATH. Install it with "${installAdvice(adapter)}".`;
    throw new WatchdeckError('client_missing', message);
  }
  const said = packagedVersion(path, adapter.npmPackage) ?? (await ask(path, '--version', env));
  const version = /\d+\.\d+\.\d+/.exec(said)?.[0] ?? '0.0.0';
  const isUntested = version.localeCompare(testedVersion, 'en', { numeric: true }) < 0;
  if (isUntested) {
    const listed = new Set((await ask(path, '--help', env)).split(/[\s,=]+/));
    const lacking = neededOptions.filter((option) => !listed.has(option));
    if (lacking.length > 0) {
      const message = `${title} ${version} at ${path} is too old: it lacks ${lacking.join(' and ')}. Upgrade it to ${testedVersion} or later with "${installAdvice(adapter)}".`;
      throw new WatchdeckError('client_too_old', message);
    }
  }
  return { path, version, isUntested };
}

export function untestedWarning(adapter: ClientAdapter, { version }: InstalledClient): string {
  return `${adapter.title} ${version} is older than ${adapter.testedVersion}, which Watchdeck is tested with, so parts of the set-up may not take effect`;
}
