import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findBash } from '../../supervisor/base/runtime/find-bash';
import { hasDisplay } from '../electron-runtime';
import { tryWindow } from '../window-trial';
import type { Check } from './check';

export function bashCheck(path: string, version: string): Check {
  const check = { name: 'bash', detail: `${path}, version ${version}` };
  if (Number.parseInt(version, 10) >= 4) return { ...check, status: 'ok' };
  const fix =
    'It fails on some commands that agents often write. Run "brew install bash", then start Watchdeck again.';
  return { ...check, status: 'warning', fix };
}

export async function bashChecks(): Promise<Check[]> {
  if (process.platform === 'win32') return [];
  const path = findBash();
  const { stdout } = await promisify(execFile)(path, ['--norc', '-c', 'echo "$BASH_VERSION"'], {
    env: { PATH: process.env.PATH },
  });
  return [bashCheck(path, stdout.trim())];
}

/** `serve` runs where the window cannot, so a supervisor that answers says nothing of it. */
export async function windowChecks(): Promise<Check[]> {
  if (process.platform !== 'linux' || !hasDisplay()) return [];
  const problem = await tryWindow();
  if (!problem) return [{ name: 'window', status: 'ok', detail: 'Electron starts' }];
  // With no known fix, the display may only be gone, and commands need none.
  const status = problem.fix ? 'error' : 'warning';
  return [{ name: 'window', status, detail: problem.cause, fix: problem.fix }];
}
