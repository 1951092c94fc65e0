import { fstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { WatchdeckError } from '@shared/errors';
import { maskSecrets } from '@shared/secrets';
import logger from 'electron-log/node';
import type { Places } from './places';

/** A file that has passed this size replaces `NAME.old.log`, and a new one begins. */
export const MAX_LOG_BYTES = 1024 * 1024;
const MAX_ENTRY_CHARS = 16_000;

const { file, console: terminal, ipc } = logger.transports;
// Until `openLog`, as in the command line and in tests, errors go to stderr and nothing is kept.
file.level = false;
terminal.level = 'error';
if (ipc) ipc.level = false;

/** An entry can quote an agent, whose text must not pass for another entry or move a cursor. */
function entryText(message: string, cause: unknown): string {
  const text = cause === undefined ? message : `${message}\n${inspect(cause)}`;
  return maskSecrets(text)
    .slice(0, MAX_ENTRY_CHARS)
    .replace(/[^\P{Cc}\n\t]/gu, '\ufffd')
    .replaceAll('\n', '\n  ');
}

/** Watchdeck's own log. A `cause` is written with its stack, and secrets are masked. */
export const log = {
  info: (message: string): void => logger.info(entryText(message, undefined)),
  warn: (message: string, cause?: unknown): void => logger.warn(entryText(message, cause)),
  error: (message: string, cause?: unknown): void => logger.error(entryText(message, cause)),
};

/** Logs a bug that is about to become a one-line reply. A refusal is no bug, and is left out. */
export function logIfInternal(subject: string, error: unknown): void {
  const wasCancelled = error instanceof Error && error.name === 'AbortError';
  if (error instanceof WatchdeckError || wasCancelled) return;
  log.error(`${subject} failed.`, error);
}

/** Keeps the process alive through a bug, which must not end every session's commands. */
export function logUncaughtErrors(): void {
  process.on('uncaughtException', (error, origin) =>
    log.error(`Nothing caught this (${origin}).`, error),
  );
}

export function logFolder(places: Places): string {
  return join(places.state, 'logs');
}

export function makeLogFolder(places: Places): void {
  mkdirSync(logFolder(places), { recursive: true, mode: 0o700 });
}

/** The app and `serve` can run at once, so each rotates a file of its own. */
export function openLog(places: Places, name: 'app' | 'serve'): void {
  try {
    makeLogFolder(places);
  } catch (error) {
    // On a full disk the supervisor must still start, because it is what frees space.
    log.error('No log is kept, as its folder could not be made.', error);
    return;
  }
  file.setAppName('Watchdeck');
  file.resolvePathFn = (): string => join(logFolder(places), `${name}.log`);
  file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
  file.format = '{iso} [{level}] {text}';
  file.maxSize = MAX_LOG_BYTES;
  file.level = 'info';
  // In the background, stderr is a file that nothing rotates.
  if (fstatSync(process.stderr.fd).isFile()) terminal.level = false;
}
