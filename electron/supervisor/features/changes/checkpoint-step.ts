import type { LaunchSpec } from '../../base/process/launch-spec';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { Program } from '../../engine/executions/request';
import type { ExecutionStep } from '../../engine/executions/steps';
import type { PreparedStep } from '../../engine/launch/launch';
import type { Checkpoints, OpenAction } from './checkpoints';
import { isProvenToOnlyRead, lastingEffects, mayWrite } from './command-effects';
import type { ChangesParts } from './parts';

const MAX_TITLE_CHARS = 500;
export const NO_CHANGES = { created: 0, changed: 0, deleted: 0 };

/** The step of a launch that takes a checkpoint before the command, and another after it. */
export class CheckpointStep implements ExecutionStep {
  /** The commands that are between their checkpoints. */
  readonly running = new Map<string, LiveExecution>();

  constructor(
    private readonly parts: ChangesParts,
    private readonly checkpoints: Checkpoints,
  ) {}

  async prepare(
    live: LiveExecution,
    spec: LaunchSpec,
    dialect: Program['dialect'],
  ): Promise<PreparedStep> {
    const { execution_id: id, session_id, owner, command } = live.record;
    if (!this.parts.services.config.current.checkpoints.enabled) return {};
    const { workspace } = this.parts.sessions.get(session_id);
    const onlyReads =
      !mayWrite(live.authority) ||
      (dialect === 'posix' && isProvenToOnlyRead(command, spec.env.PATH ?? '', workspace));
    if (onlyReads) {
      live.note({ changes: NO_CHANGES });
      return {};
    }
    const title = command.slice(0, MAX_TITLE_CHARS);
    const turn_id = this.parts.turnOf(session_id);
    const draft = { id, kind: 'execution', session_id, turn_id, owner, workspace, title } as const;
    // No call waits for a task's agent client, which runs beside all the commands of its agent.
    const isInBackground = (): boolean => live.record.yielded || !live.isInForeground;
    return this.untilEnd(live, workspace, this.checkpoints.begin(draft, isInBackground));
  }

  async rejoin(live: LiveExecution): Promise<PreparedStep> {
    const { execution_id: id, session_id, changes } = live.record;
    const { workspace } = this.parts.sessions.get(session_id);
    if (changes !== undefined || this.checkpoints.obstacle(workspace) !== undefined) return {};
    return this.untilEnd(
      live,
      workspace,
      this.checkpoints.resume({ id, workspace }, () => true),
    );
  }

  private untilEnd(live: LiveExecution, workspace: string, action: OpenAction): PreparedStep {
    const id = live.record.execution_id;
    this.running.set(id, live);
    const noteMissing = (missing: string | undefined): void => {
      if (missing !== undefined) live.note({ checkpoint: { missing } });
    };
    let hasBegun = false;
    // The recorder's thread scans while this one works out the sandbox.
    const ready = action.begun.then((missing) => {
      hasBegun = true;
      noteMissing(missing);
    });
    const finish = async (): Promise<[]> => {
      const ended = action.end(lastingEffects(live, workspace));
      // One that is cancelled before its spawn need not wait for a first capture.
      if (hasBegun) noteMissing(await ended);
      this.running.delete(id);
      return [];
    };
    return { ready, finish };
  }
}
