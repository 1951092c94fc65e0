import { release } from 'node:os';
import type { SandboxHealth } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import { launchCollecting } from '../../../base/process/launch-collecting';
import type { Wrapper } from '../../../base/process/launch-spec';
import { findOnPath } from '../../../base/runtime/find-program';
import { builtFile } from '../../../base/runtime/installation';
import { NO_FEATURES } from '../direct';
import type { Mount } from '../mount-plan';
import { realPathOf } from '../real-path';
import { type Bubblewrap, bwrapArguments } from './bwrap-arguments';
import { Loopback } from './loopback';
import { BWRAP_MISSING, diagnose } from './setup-problems';

export interface Probe {
  health: SandboxHealth;
  /** Present where confinement is available. */
  bwrap?: Bubblewrap;
}

const TRIAL_PLAN: Mount[] = [
  { kind: 'read', path: '/', isFolder: true },
  { kind: 'devices', path: '/dev' },
  { kind: 'processes', path: '/proc' },
  { kind: 'hidden', path: '/etc', isFolder: true },
];

export function unavailable(problem: SandboxHealth['problem']): Probe {
  return { health: { available: false, backend: 'bubblewrap', problem, features: NO_FEATURES } };
}

/** An overlay keeps its records in extended attributes, which tmpfs has from Linux 6.6. */
function canKeepOverlaysInMemory(): boolean {
  return release().localeCompare('6.6', 'en', { numeric: true }) >= 0;
}

async function outputOf(argv: string[], wrapper?: Wrapper): Promise<string> {
  const run = launchCollecting({ argv, wrapper, cwd: '/', env: {}, stdio: 'merged' });
  const end = await run.ended;
  if ('cause' in end) throw new Error(end.cause);
  if (end.kind !== 'exited' || end.code !== 0) throw new Error(run.output().trim());
  return run.output();
}

async function trial(path: string): Promise<Probe> {
  const loopback = await Loopback.create(path);
  try {
    const [help, version] = await Promise.all([
      outputOf([path, '--help']),
      outputOf([path, '--version']),
    ]);
    const bwrap = {
      path,
      canBindDescriptors: help.includes('--ro-bind-fd'),
      canDisableUserNamespaces: help.includes('--disable-userns'),
    };
    const init = realPathOf(builtFile('init'));
    const wrapper = bwrapArguments({ bwrap, plan: TRIAL_PLAN, init, covers: '/etc' });
    const landlock = await outputOf([init, 'features'], { ...wrapper, loopback: loopback.address });
    const features = {
      unix_socket_rules: landlock.includes('unix_socket_rules'),
      abstract_socket_scope: landlock.includes('abstract_socket_scope'),
      session_loopback: true,
      overlays: canKeepOverlaysInMemory(),
      process_limit: true,
      memory_limit: true,
    };
    const number = /\d+(\.\d+)+/.exec(version)?.[0];
    return { bwrap, health: { available: true, backend: 'bubblewrap', version: number, features } };
  } finally {
    loopback.close();
  }
}

/** Confines one real command with the real flags, which is the only way to know that it works. */
export async function probeBubblewrap(): Promise<Probe> {
  const found = findOnPath('bwrap', process.env);
  if (!found) return unavailable(BWRAP_MISSING);
  const path = realPathOf(found);
  return trial(path).catch((error: unknown) => unavailable(diagnose(messageOf(error), path)));
}
