import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Status, statusSchema } from '@shared/api/events';
import type { SandboxHealth } from '@shared/boundary';
import { connectOperator } from '../../gateway/operator-client';
import { builtFile, productVersion } from '../../supervisor/base/runtime/installation';
import type { Places } from '../../supervisor/base/runtime/places';
import { findElectron } from '../electron-runtime';
import { isSupervisorRunning } from '../supervisor-starter';
import type { Check } from './check';

interface Answer {
  status: Status;
  check: Check;
}

/** An upgrade leaves the old supervisor running, and one with no window is ended by its id. */
export function runningCheck({ pid, version }: { pid: number; version: string }): Check {
  const check = { name: 'supervisor', detail: `version ${version}, running as process ${pid}` };
  if (version === productVersion()) return { ...check, status: 'ok' };
  const fix = `To move to version ${productVersion()}, quit it or run "kill ${pid}". That stops its commands, but for durable jobs.`;
  return { ...check, status: 'warning', fix };
}

async function askRunningSupervisor(places: Places): Promise<Answer> {
  const link = await connectOperator(places);
  try {
    await link.call('system.probe', {});
    const { status } = await link.call('system.snapshot', {});
    return { status, check: runningCheck(await link.call('system.hello', {})) };
  } finally {
    link.close();
  }
}

/** Starts a supervisor that opens no socket, which also tests the database and native modules. */
async function askTrialSupervisor(): Promise<Answer> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  try {
    const { stdout } = await promisify(execFile)(findElectron(), [builtFile('trial.cjs')], { env });
    const detail = 'not running; it starts with the first agent';
    const check: Check = { name: 'supervisor', status: 'ok', detail };
    return { status: statusSchema.parse(JSON.parse(stdout)), check };
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(stderr?.trim() || message);
  }
}

export async function probeSandbox(
  places: Places,
): Promise<{ health: SandboxHealth; checks: Check[] }> {
  const isRunning = await isSupervisorRunning(places);
  const { status, check } = isRunning
    ? await askRunningSupervisor(places)
    : await askTrialSupervisor();
  const alerts = status.alerts.map(
    ({ text }): Check => ({ name: 'alert', status: 'warning', detail: text }),
  );
  return { health: status.sandbox, checks: [check, ...alerts] };
}
