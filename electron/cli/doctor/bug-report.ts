import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { release, type } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/secrets';
import { productVersion } from '../../supervisor/base/runtime/installation';
import { logFolder, MAX_LOG_BYTES } from '../../supervisor/base/runtime/log';
import type { Places } from '../../supervisor/base/runtime/places';
import { describeChecks } from './check';
import type { Findings } from './installation';

function section(title: string, text: string): string {
  return `== ${title} ==\n${text.trimEnd()}\n\n`;
}

function logPaths(places: Places): string[] {
  const folder = logFolder(places);
  const logs = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return [...logs, join(places.state, 'supervisor.log')].filter((path) => existsSync(path));
}

/** A log that cannot be read must not prevent the report, which is wanted when things are broken. */
async function logSection(path: string): Promise<string> {
  try {
    const text = maskSecrets(await readFile(path, 'utf8'));
    return section(path, text.slice(-2 * MAX_LOG_BYTES));
  } catch (error) {
    return section(path, `It could not be read: ${messageOf(error)}`);
  }
}

/** The text of `doctor --report`: versions, checks and the log, with secrets masked. */
export async function* bugReport({ places, checks, electron }: Findings): AsyncGenerator<string> {
  const versions = [
    `Watchdeck ${productVersion()}`,
    `Electron ${await electronVersion(electron)}`,
    `Node ${process.versions.node} for the command line`,
    `${type()} ${release()} ${process.arch}`,
  ];
  yield section('Versions', versions.join('\n'));
  yield section('Checks', maskSecrets(describeChecks(checks)));
  for (const path of logPaths(places)) yield await logSection(path);
}

async function electronVersion(path: string | undefined): Promise<string> {
  if (path === undefined) return 'was not found';
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  try {
    const args = ['-p', 'process.versions.electron'];
    return (await promisify(execFile)(path, args, { env, timeout: 10_000 })).stdout.trim();
  } catch (error) {
    return `did not start: ${maskSecrets(messageOf(error))}`;
  }
}
