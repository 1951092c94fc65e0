import { type SpawnOptions, spawn } from 'node:child_process';
import { messageOf } from '@shared/errors';
import { findInFolders, searchPath } from '../../electron/supervisor/base/runtime/find-program';

export type Command = readonly [program: string, ...args: string[]];
type Options = Pick<SpawnOptions, 'cwd' | 'env' | 'timeout'>;

/** Progress goes to stderr, because set-up can run under `watchdeck mcp`, whose stdout is taken. */
export function say(message: string): void {
  process.stderr.write(`watchdeck: ${message}\n`);
}

export function reportFailure(error: unknown): void {
  say(messageOf(error));
  process.exitCode = 1;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

export function findProgram(name: string): string | undefined {
  return findInFolders(name, [...searchPath(process.env), '/usr/sbin', '/sbin']);
}

/** On Windows npm is a batch file, which only a shell can start. */
export function npm(...args: string[]): Command {
  return process.platform === 'win32' ? ['cmd.exe', '/d', '/c', 'npm', ...args] : ['npm', ...args];
}

/** Runs a program on this terminal, and resolves to whether it succeeded. */
export function runVisibly([program, ...args]: Command, options: Options = {}): Promise<boolean> {
  return new Promise((resolve, reject) => {
    spawn(program, args, { ...options, stdio: 'inherit' })
      .on('error', reject)
      .on('exit', (code) => resolve(code === 0));
  });
}

/** Resolves to a program's stdout. A failure rejects with all that the program printed. */
export function runQuietly([program, ...args]: Command, options: Options = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr += text;
    });
    child.on('error', reject).on('close', (code, signal) => {
      if (code === 0) return resolve(stdout);
      const line = [program, ...args].join(' ');
      reject(new Error(`\`${line}\` ended with ${signal ?? code}:\n${stdout}${stderr}`.trim()));
    });
  });
}
