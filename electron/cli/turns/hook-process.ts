import { spawn, spawnSync } from 'node:child_process';
import type { Argv } from '../clients/adapter';

const FAREWELL_TIMEOUT_MS = 10_000;

/** Runs `watchdeck hook` on one event, and gives its answer. Undefined where it had none, or failed. */
export function callHook<Answer>(
  [program, ...args]: Argv,
  event: object,
  signal?: AbortSignal,
): Promise<Answer | undefined> {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'], signal });
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  child.stdin.on('error', () => {}).end(JSON.stringify(event));
  return new Promise((resolve) => {
    child.on('error', () => resolve(undefined));
    child.on('close', (status) => {
      const output = Buffer.concat(chunks).toString();
      resolve(status === 0 && output !== '' ? JSON.parse(output) : undefined);
    });
  });
}

/** For an event after which the client may exit at once. */
export function callHookNow([program, ...args]: Argv, event: object): void {
  spawnSync(program, args, { input: JSON.stringify(event), timeout: FAREWELL_TIMEOUT_MS });
}
