import type { Card } from '@shared/approval';
import type { Rehearsal } from '@shared/rehearsal';
import type { Services } from '../../base/services';
import type { Program } from '../../engine/executions/request';
import { MAX_LISTED_HOSTS } from '../../engine/network/contact-log';
import type { LoopbackSockets } from '../../engine/network/loopback-sockets';
import type { Attempt, Route, Router } from '../../engine/network/proxy';
import { proxiedEnvironment } from '../../engine/network/proxy-environment';
import { SessionNetwork } from '../../engine/network/session-network';
import { PathGrants } from '../../engine/permissions/path-grants';
import type { BubblewrapSandbox } from '../../engine/sandbox/linux/bubblewrap-sandbox';
import { protectedPaths } from '../../engine/sandbox/protected-paths';
import { realPathOf } from '../../engine/sandbox/real-path';
import { commandEnvironment } from '../../engine/sessions/environment';
import type { Sessions } from '../../engine/sessions/sessions';
import { rehearsalAuthority } from './authority';
import { fileChanges } from './file-changes';
import { perform } from './rehearsal-run';

/** Its proxy opens nothing, so these guard nothing. */
const CREDENTIALS = { username: 'rehearsal', password: 'none' };

/** An unprivileged overlay gives this error, and leaves no other trace of the attempt. */
const FOLDER_RENAME_ERROR = /EXDEV|cross-device link/i;
const FOLDER_RENAME_LIMIT =
  'A rehearsal cannot rename an existing folder, which probably caused its "cross-device link" error. The real run can, and may do more.';

export interface RehearsalParts {
  services: Services;
  sessions: Sessions;
  sandbox: BubblewrapSandbox;
  sockets: LoopbackSockets;
}

/** Notes each destination and refuses it, with no name resolved. */
class DeadEnd implements Router {
  readonly hosts = new Set<string>();

  async route({ destination }: Attempt): Promise<Route> {
    if (this.hosts.size < MAX_LISTED_HOSTS) this.hosts.add(destination.text);
    return { via: 'nowhere', status: 403, reason: `${destination.text} is out of reach.` };
  }
}

/** Runs a card's command where nothing that it does is real, and reports what it did. */
export async function rehearse(
  card: Card,
  program: Program,
  signal: AbortSignal,
  { services, sessions, sandbox, sockets }: RehearsalParts,
): Promise<Rehearsal> {
  const { timeout_seconds, space_mb } = services.config.current.rehearsal;
  const session = sessions.get(card.session_id);
  const workspace = realPathOf(session.workspace);
  const base = commandEnvironment(sessions.environment(session.id), { tty: false, confined: true });
  const env = proxiedEnvironment({ ...base, ...program.env }, CREDENTIALS, hostsOf(card));
  const paths = protectedPaths(services, workspace, env);
  const pathGrants = new PathGrants(workspace, paths, services.places.home);
  const { authority, limits } = rehearsalAuthority(card, session.tier, pathGrants);

  const stage = await sandbox.stage({ workspace, authority, env, spaceMb: space_mb });
  const network = new SessionNetwork(stage.loopback, sockets);
  try {
    const deadEnd = new DeadEnd();
    await network.openProxy(() => deadEnd);
    const { argv, payload } = program;
    const performance = await perform(
      { argv, payload, cwd: card.cwd, stdio: 'merged', env: stage.env, wrapper: stage.wrapper },
      { clock: services.clock, timeoutMs: timeout_seconds * 1000, signal },
    );
    if (performance.ending === 'timed_out') {
      limits.push(`It was stopped after ${timeout_seconds} s, so the real run may do more.`);
    }
    if (stage.isFull()) limits.push(`It filled its ${space_mb} MiB, so the real run may do more.`);
    if (FOLDER_RENAME_ERROR.test(performance.output)) limits.push(FOLDER_RENAME_LIMIT);
    const files = await fileChanges(stage.layers, workspace);
    const hosts = [...deadEnd.hosts];
    return { ...performance, ...files, hosts, limits: [...limits, ...files.limits] };
  } finally {
    network.close();
    stage.strike();
  }
}

function hostsOf({ grants }: Card): string[] {
  return Array.isArray(grants.network) ? grants.network : [];
}
