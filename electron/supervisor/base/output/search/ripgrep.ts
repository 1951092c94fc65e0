import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf, WatchdeckError } from '@shared/errors';
import { MIB } from '@shared/limits';
import { rgPath } from '@vscode/ripgrep';
import type { SpoolReader } from '../spool-reader';

/** Bytes are searched as they are: no binary detection, no transcoding, no user's configuration. */
const BASE_ARGUMENTS = ['--no-config', '--text', '--encoding=none', '--smart-case', '--crlf'];
const ERROR_STATUS = 2;

export interface RipgrepRun {
  pattern: string;
  args: string[];
  cwd?: string;
  input?: Iterable<string> | AsyncIterable<Buffer>;
  /** It is ended once it has printed this many. */
  maxLines?: number;
  signal: AbortSignal;
}

export interface RipgrepResult {
  lines: string[];
  /** What it said, where something could not be searched. */
  complaint: string | undefined;
}

export async function* contentsOf(
  reader: SpoolReader,
  from = 0,
  before = reader.size,
): AsyncGenerator<Buffer> {
  const end = Math.min(before, reader.size);
  for (let offset = from; offset < end; offset += MIB) {
    yield reader.read(offset, Math.min(MIB, end - offset));
  }
}

export async function ripgrep(run: RipgrepRun): Promise<RipgrepResult> {
  const { pattern, args, cwd, input = [], maxLines = Number.POSITIVE_INFINITY, signal } = run;
  signal.throwIfAborted();
  const child = spawn(rgPath, [...BASE_ARGUMENTS, `--regexp=${pattern}`, ...args], {
    cwd,
    signal,
    env: { PATH: process.env.PATH },
    windowsHide: true,
  });
  // Where it cannot be started, it may have no streams either.
  await once(child, 'spawn');
  // It stops reading once it has enough, so only a failure of the source is one.
  const fed = pipeline(input, child.stdin).catch((error: unknown) =>
    error instanceof WatchdeckError ? messageOf(error) : undefined,
  );
  const lines: string[] = [];
  let partial = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const parts = (partial + chunk).split('\n');
    partial = parts.pop() ?? '';
    for (const line of parts) lines.push(line);
    if (lines.length >= maxLines) child.kill();
  });
  const [[status], said] = await Promise.all([once(child, 'close'), text(child.stderr)]);
  const wasCutShort = status === null && lines.length < maxLines;
  if (wasCutShort) throw new WatchdeckError('search_failed', `ripgrep was killed. ${said}`.trim());
  const complaint = (await fed) || (status === ERROR_STATUS ? said : undefined);
  return { lines: lines.slice(0, maxLines), complaint };
}
