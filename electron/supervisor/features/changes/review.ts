import { join } from 'node:path';
import type { OutputOf, ParsedInputOf } from '@shared/api/operator-api';
import type { ChangeReport, PathChange, UndoPlan } from '@shared/changes';
import { countFiles } from '@shared/display/changes';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { ROOT_OWNER } from '@shared/session';
import type { ActionRecord } from '../../base/history/checkpoints/action-store';
import { SessionStore } from '../../base/history/session-store';
import { randomId } from '../../base/runtime/ids';
import { protectedPaths } from '../../engine/sandbox/protected-paths';
import { NO_CHANGES } from './checkpoint-step';
import type { Checkpoints } from './checkpoints';
import { ACTION_ID_LENGTH, type ChangesParts } from './parts';
import type { UndoRequest } from './recorder/messages';
import type { RecorderLink } from './recorder-link';

const NOTHING_CHANGED: ChangeReport = { changes: [], counts: NO_CHANGES, limits: [], left_out: [] };
const WAS_REMOVED = 'it was removed for its age, for space or by a clean-up';

/** Why the recorder has nothing of an execution. Undefined where it changed nothing. */
function whyUnrecorded({ changes, checkpoint, started_at, ending }: Execution): string | undefined {
  if (checkpoint?.missing !== undefined) return checkpoint.missing;
  if (changes !== undefined) return countFiles(changes) > 0 ? WAS_REMOVED : undefined;
  const hasRun = started_at !== undefined || ending === 'lost';
  return hasRun ? 'checkpoints were off when it ran' : undefined;
}

/** What the operator can see of changes, and take back. */
export class Review {
  constructor(
    private readonly parts: ChangesParts,
    private readonly link: RecorderLink,
    private readonly checkpoints: Checkpoints,
  ) {}

  async report(request: ParsedInputOf<'changes.get'>): Promise<ChangeReport> {
    const action = await this.find(request.id);
    if (action === undefined) return { ...NOTHING_CHANGED, missing: this.whyMissing(request.id) };
    const visit = this.checkpoints.visit(action.workspace);
    const report = await this.link.call('report', visit, request);
    if (!request.compare || this.checkpoints.obstacle(visit.root) !== undefined) return report;
    return { ...report, is_untouched: await this.link.call('isUntouched', visit, request.id) };
  }

  async turnsOf(sessionId: string): Promise<OutputOf<'changes.turns'>> {
    this.parts.sessions.get(sessionId);
    return this.link.hasStore ? this.link.call('turnsOf', sessionId) : [];
  }

  async ofPath(path: string, limit: number): Promise<PathChange[]> {
    return this.link.hasStore ? this.link.call('changesOfPath', path, limit) : [];
  }

  async planUndo(request: ParsedInputOf<'changes.plan_undo'>): Promise<UndoPlan> {
    const { workspace } = await this.findUndoable(request.id);
    const visit = this.checkpoints.visit(workspace);
    return this.link.call('planUndo', visit, this.withGuardedPaths(request, workspace));
  }

  async undo(request: ParsedInputOf<'changes.undo'>): Promise<UndoPlan> {
    const { workspace, session_id, owner, id } = await this.findUndoable(request.id);
    const visit = this.checkpoints.visit(workspace);
    const result = await this.link.call('undo', visit, this.withGuardedPaths(request, workspace), {
      ...{ session_id, workspace },
      id: randomId(ACTION_ID_LENGTH),
      kind: 'undo',
      owner: id === request.id ? owner : ROOT_OWNER,
      title: `Undo of ${request.id}`,
      at: visit.now,
    });
    for (const step of result.steps) {
      const isWritten = step.effect !== 'conflict' && step.effect !== 'skip';
      // Accepting a folder would accept all that it holds.
      if (step.protected && isWritten && !step.path.endsWith('/')) {
        this.parts.protectedChanges.accept(join(workspace, step.path));
      }
    }
    return result;
  }

  private async find(id: string): Promise<ActionRecord | undefined> {
    return this.link.hasStore ? this.link.call('find', id) : undefined;
  }

  private async findUndoable(id: string): Promise<ActionRecord> {
    const action = await this.find(id);
    const missing = action ? action.id === id && action.missing : this.whyMissing(id);
    if (missing) throw new WatchdeckError('no_checkpoint', `${id} has no checkpoint: ${missing}.`);
    if (action !== undefined) return action;
    throw new WatchdeckError(
      'nothing_to_undo',
      `${id} changed no file, so there is nothing to undo.`,
    );
  }

  /** For an id that the recorder does not know. Undefined where it changed nothing. */
  private whyMissing(id: string): string | undefined {
    const { ledger, services } = this.parts;
    const execution = ledger.store.find(id);
    if (execution !== undefined) return whyUnrecorded(execution);
    const session = new SessionStore(services.database).find(id);
    if (session !== undefined) {
      return session.changes?.files ? WAS_REMOVED : this.checkpoints.obstacle(session.workspace);
    }
    const message = `No changes are recorded under ${id}. Give the id of an execution, an edit, an undo, a turn or a session; "watchdeck history" lists executions.`;
    throw new WatchdeckError('unknown_action', message);
  }

  private withGuardedPaths<Request>(
    request: Request,
    workspace: string,
  ): Request & Pick<UndoRequest, 'guarded'> {
    const { readOnly, neverWritable } = protectedPaths(this.parts.services, workspace);
    return { ...request, guarded: [...readOnly, ...neverWritable] };
  }
}
