import type { Authority, SandboxHealth, SandboxReport } from '@shared/boundary';
import type { Places } from '../../base/runtime/places';
import { directHints } from './hints/hints';
import type { Confinement, Sandbox, SandboxSession } from './sandbox';
import { directEnvironment, makeTempFolder, removeTempFolder } from './session-folders';

export const NO_FEATURES: SandboxHealth['features'] = {
  unix_socket_rules: false,
  abstract_socket_scope: false,
  session_loopback: false,
  overlays: false,
  process_limit: false,
  memory_limit: false,
};

export const SCAN_CAVEAT =
  "Only the command's text was checked. What it runs has the user's full reach.";

/** The boundary of a command that the kernel does not confine. */
export function directReport({ tier, confinement, grants, bypass }: Authority): SandboxReport {
  const { paths, secrets } = grants;
  const report = {
    tier,
    network: true,
    grants: paths,
    ...(secrets && { secrets }),
    ...(bypass && { bypass }),
  };
  if (confinement !== 'scan') return { ...report, enforcement: 'none' };
  return { ...report, enforcement: 'partial', caveat: SCAN_CAVEAT };
}

export function directConfinement(
  places: Places,
  session: SandboxSession,
  env: Record<string, string>,
): Confinement {
  const temp = makeTempFolder(places, session.id);
  return {
    env: directEnvironment(env, temp),
    conclude: (execution, outputTail) => directHints(execution, outputTail, temp),
  };
}

/** For a platform that Watchdeck cannot confine on. */
export class NoSandbox implements Sandbox {
  readonly health: SandboxHealth = {
    available: false,
    backend: 'none',
    problem: {
      cause: `Watchdeck cannot confine commands on ${process.platform}.`,
      fix: 'Use the ask mode, or run `watchdeck serve` on a Linux machine and add it as a host.',
    },
    features: NO_FEATURES,
  };

  constructor(private readonly places: Places) {}

  async probe(): Promise<SandboxHealth> {
    return this.health;
  }

  report(authority: Authority): SandboxReport {
    return directReport(authority);
  }

  async confine(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
  ): Promise<Confinement> {
    if (authority.confinement === 'kernel') throw new Error(this.health.problem?.cause);
    return directConfinement(this.places, session, env);
  }

  release(sessionId: string): Promise<void> {
    return removeTempFolder(this.places, sessionId);
  }

  async dispose(): Promise<void> {}
}
