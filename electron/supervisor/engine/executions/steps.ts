import type { Hint } from '@shared/execution';
import type { LaunchSpec } from '../../base/process/launch-spec';
import type { PreparedStep } from '../launch/launch';
import { findGuardedPaths } from '../sandbox/guarded-paths';
import type { Sandbox } from '../sandbox/sandbox';
import type { WatchPlan } from '../sandbox/watch-plan';
import type { Environment } from '../sessions/environment';
import type { Sessions } from '../sessions/sessions';
import type { LiveExecution } from './live-execution';
import type { Program } from './request';

/** A step of every execution's launch. `supervisor.ts` lists them in their order. */
export interface ExecutionStep {
  /** `dialect` is the language of the command's text. */
  prepare(
    live: LiveExecution,
    spec: LaunchSpec,
    dialect: Program['dialect'],
  ): Promise<PreparedStep>;
  /** Prepares the same again for a durable job that ran on while no supervisor was there. */
  rejoin?(live: LiveExecution): Promise<PreparedStep>;
}

/** Watches what a boundary leaves open. It gives back the last check, for the command's end. */
export interface ChangeWatcher {
  watch(sessionId: string, plan: WatchPlan, everyMs?: number): () => Promise<Hint[]>;
}

/** Turns the authority into a boundary, and afterwards explains a failure that it may have caused. */
export function sandboxStep(
  sandbox: Sandbox,
  sessions: Sessions,
  watcher: ChangeWatcher,
): ExecutionStep {
  const confine = async (live: LiveExecution, env: Environment): Promise<PreparedStep> => {
    const session = sessions.get(live.record.session_id);
    const isGuarded = live.authority.confinement === 'kernel' && session.guards !== undefined;
    const guarded = isGuarded ? await findGuardedPaths(session) : undefined;
    const { conclude, watch, ...changes } = await sandbox.confine(
      { ...session, guarded },
      live.authority,
      env,
    );
    const lastCheck = watch && watcher.watch(session.id, watch);
    return {
      changes,
      finish: async (result) => {
        const hints = conclude(result?.execution ?? live.record, result?.outputTail ?? '');
        return [...((await lastCheck?.()) ?? []), ...hints];
      },
    };
  };
  return {
    prepare: (live, spec) => confine(live, spec.env),
    async rejoin(live): Promise<PreparedStep> {
      if (live.authority.confinement !== 'kernel') return {};
      // A path of its boundary may be gone by now, and the job goes on all the same.
      return confine(live, sessions.environment(live.record.session_id)).catch(() => ({}));
    },
  };
}
