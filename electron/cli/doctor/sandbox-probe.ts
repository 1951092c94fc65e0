import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Status, statusSchema } from '@shared/api/events';
import type { SandboxHealth } from '@shared/boundary';
import { connectOperator } from '../../gateway/operator-client';
import { builtFile } from '../../supervisor/runtime/installation';
import type { Places } from '../../supervisor/runtime/places';
import { findElectron } from '../electron-runtime';
import { isSupervisorRunning } from '../supervisor-starter';
import type { Check } from './check';

async function askRunningSupervisor(places: Places): Promise<Status> {
  const link = await connectOperator(places);
  try {
    await link.call('system.probe', {});
    return (await link.call('system.snapshot', {})).status;
  } finally {
    link.close();
  }
}

/** Starts a supervisor that opens no socket, which also tests the database and native modules. */
async function askTrialSupervisor(): Promise<Status> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  try {
    const { stdout } = await promisify(execFile)(findElectron(), [builtFile('trial.cjs')], { env });
    return statusSchema.parse(JSON.parse(stdout));
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(stderr?.trim() || message);
  }
}

export async function probeSandbox(
  places: Places,
): Promise<{ health: SandboxHealth; checks: Check[] }> {
  const isRunning = await isSupervisorRunning(places);
  const status = isRunning ? await askRunningSupervisor(places) : await askTrialSupervisor();
  const detail = isRunning ? 'running' : 'not running; it starts with the first agent';
  const alerts = status.alerts.map(
    ({ text }): Check => ({ name: 'alert', status: 'warning', detail: text }),
  );
  return {
    health: status.sandbox,
    checks: [{ name: 'supervisor', status: 'ok', detail }, ...alerts],
  };
}
