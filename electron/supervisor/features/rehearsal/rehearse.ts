import type { CommandCard } from '@shared/approval';
import type { Rehearsal } from '@shared/rehearsal';
import type { Services } from '../../base/services';
import type { Program } from '../../engine/executions/request';
import { Launch } from '../../engine/launch/launch';
import type { LoopbackSockets } from '../../engine/network/loopback-sockets';
import { PathGrants } from '../../engine/permissions/path-grants';
import { protectedPaths } from '../../engine/sandbox/protected-paths';
import type { Sandbox } from '../../engine/sandbox/sandbox';
import { commandEnvironment } from '../../engine/sessions/environment';
import type { Sessions } from '../../engine/sessions/sessions';
import { rehearsalAuthority } from './authority';
import { branchMoves } from './branch-moves';
import { fileChanges } from './file-changes';
import { runToEnd } from './rehearsal-run';
import { RehearsalSteps } from './rehearsal-steps';

/** An unprivileged overlay gives this error, and leaves no other trace of the attempt. */
const FOLDER_RENAME_ERROR = /EXDEV|cross-device link/i;
const FOLDER_RENAME_LIMIT =
  'A rehearsal cannot rename an existing folder, which probably caused its "cross-device link" error. The real run can, and may do more.';

export interface RehearsalParts {
  services: Services;
  sessions: Sessions;
  sandbox: Sandbox;
  sockets: LoopbackSockets;
}

/** Runs a card's command where nothing that it does is real, and reports what it did. */
export async function rehearse(
  card: CommandCard,
  program: Program,
  signal: AbortSignal,
  { services, sessions, sandbox, sockets }: RehearsalParts,
): Promise<Rehearsal> {
  const { timeout_seconds, space_mb } = services.config.current.rehearsal;
  const session = sessions.get(card.session_id);
  const { workspace } = session;
  const base = commandEnvironment(sessions.environment(session.id), { tty: false, confined: true });
  const env = { ...base, ...program.env };
  const paths = protectedPaths(services, workspace, env);
  const pathGrants = new PathGrants(workspace, paths);
  const { authority, limits } = rehearsalAuthority(card, session.tier, pathGrants);

  const steps = new RehearsalSteps();
  const launch = new Launch();
  try {
    const { argv, payload } = program;
    const spec = await launch.prepare(
      [
        steps.overlays(sandbox, { workspace, authority, spaceMb: space_mb }),
        steps.closedProxy(sockets, card.grants.network),
      ],
      { argv, payload, cwd: card.cwd, stdio: 'merged', env },
    );
    const { boundary } = steps;
    if (!spec || !boundary) throw new Error('The rehearsal was not prepared.');
    const timeoutMs = timeout_seconds * 1000;
    const run = await runToEnd(spec, { clock: services.clock, timeoutMs, signal });
    if (run.ending === 'timed_out') {
      limits.push(`It was stopped after ${timeout_seconds} s, so the real run may do more.`);
    }
    if (boundary.isFull())
      limits.push(`It filled its ${space_mb} MiB, so the real run may do more.`);
    if (FOLDER_RENAME_ERROR.test(run.output)) limits.push(FOLDER_RENAME_LIMIT);
    const files = await fileChanges(boundary.layers, workspace);
    return {
      ...run,
      ...files,
      git: branchMoves(files.changes),
      hosts: [...steps.hosts],
      limits: [...limits, ...files.limits],
    };
  } finally {
    await launch.finish();
  }
}
