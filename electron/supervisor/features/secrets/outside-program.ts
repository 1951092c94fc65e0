import { spawn } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { MIB } from '@shared/limits';
import { killGroup } from '../../base/process/kill-group';
import type { Clock } from '../../base/runtime/clock';
import { searchPath } from '../../base/runtime/find-program';
import { isWithin, realPathOf } from '../../engine/sandbox/real-path';
import type { Environment } from '../../engine/sessions/environment';

/** Long enough to type a passphrase into a dialog. */
export const HELPER_TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = MIB;
const MAX_CAUSE_CHARS = 300;

/** Where the programs that hold the user's secrets run: outside the sandbox, and in no workspace. */
export interface Outside {
  env: Environment;
  clock: Clock;
  signal?: AbortSignal;
}

export interface ProgramResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Drops what could lead a program to code or settings in the folders that an agent can write. */
export function outsideEnvironment(env: Environment, writable: readonly string[]): Environment {
  const isSafe = (folder: string): boolean =>
    isAbsolute(folder) &&
    !writable.some((root) => isWithin(folder, root) || isWithin(realPathOf(folder), root));
  const repositoryVariable = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|TRACE.*)$/;
  const kept = Object.entries(env).filter(([name]) => !repositoryVariable.test(name));
  return { ...Object.fromEntries(kept), PATH: searchPath(env).filter(isSafe).join(delimiter) };
}

/** `label` starts the sentence of an error. With no terminal, the program can prompt on none. */
export function runOutside(
  label: string,
  [program = '', ...args]: readonly string[],
  { env, clock, signal }: Outside,
  input: string | Buffer = '',
): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = spawn(program, args, { cwd: '/', env, detached: true });
    const output = { stdout: '', stderr: '' };
    const release = (): void => {
      timer.cancel();
      signal?.removeEventListener('abort', abort);
    };
    const fail = (cause: string): void => {
      release();
      killGroup(child.pid);
      reject(new Error(`${label} ${cause}.`));
    };
    const abort = (): void => fail('was stopped, as the command has ended');
    const timer = clock.after(HELPER_TIMEOUT_MS, () =>
      fail(`gave no answer within ${HELPER_TIMEOUT_MS / 1000} s`),
    );
    signal?.addEventListener('abort', abort);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        output[stream] += text;
        if (output[stream].length > MAX_OUTPUT_BYTES) fail('printed more than 1 MiB');
      });
    }
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => fail(`could not start (${error.message})`));
    child.on('close', (code) => {
      release();
      resolve({ code, ...output });
    });
  });
}

/** Why a program failed, by its last line on stderr. Its stdout may hold the secret. */
export function causeOf({ code, stderr }: ProgramResult): string {
  const lastLine = stderr.trim().split('\n').at(-1)?.slice(0, MAX_CAUSE_CHARS);
  return lastLine?.replace(/\.$/, '') || `exit code ${code}`;
}
