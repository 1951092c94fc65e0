import { relative } from 'node:path';
import { CHANGES_TOPIC } from '@shared/api/changes';
import { countFiles } from '@shared/display/changes';
import { formatCount } from '@shared/display/quantities';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { ROOT_OWNER } from '@shared/session';
import { SessionStore } from '../../base/history/session-store';
import { randomId } from '../../base/runtime/ids';
import { log } from '../../base/runtime/log';
import type { AgentObserver, Edit } from '../agents/observers';
import { CheckpointStep } from './checkpoint-step';
import { Checkpoints, type OpenAction } from './checkpoints';
import { ACTION_ID_LENGTH, type ChangesParts } from './parts';
import type { RecorderEvent } from './recorder/messages';
import { RecorderLink } from './recorder-link';
import { Review } from './review';
import { Upkeep } from './upkeep';

type Ended = Extract<RecorderEvent, { type: 'ended' }>;

/** What commands and edits changed in their workspaces, and the way to take it back. */
export class Changes {
  readonly step: CheckpointStep;
  readonly review: Review;
  readonly upkeep: Upkeep;
  readonly agentObserver: AgentObserver = {
    turnStarted: ({ sessionId }) =>
      this.checkpoints.warmUp(this.parts.sessions.get(sessionId).workspace),
    beforeEdit: (edit) => this.beginEdit(edit),
    afterEdit: ({ id }) => this.endEdit(id),
  };
  private readonly link: RecorderLink;
  private readonly checkpoints: Checkpoints;
  private readonly edits = new Map<string, OpenAction>();

  constructor(private readonly parts: ChangesParts) {
    this.link = new RecorderLink(parts.services);
    this.checkpoints = new Checkpoints(parts.services, this.link);
    this.step = new CheckpointStep(parts, this.checkpoints);
    this.review = new Review(parts, this.link, this.checkpoints);
    this.upkeep = new Upkeep(parts.services, this.link);
    this.link.events.on((event) => parts.services.database.attempt(() => this.hear(event)));
  }

  /** After a crash: completes an undo that was cut short, and records what lost commands changed. */
  recover(): void {
    if (!this.link.wasLeftOpen) return;
    this.link
      .call('unfinishedWorkspaces')
      .then((roots) => {
        for (const root of roots) this.checkpoints.warmUp(root);
      })
      .catch((error) => log.warn('Checkpoints could not be recovered.', error));
  }

  /**
   * Records what `remove` deletes of a folder that a session worked in, and gives the id by which to undo it.
   * Throws without calling it where no checkpoint could be taken.
   */
  async recordRemoval(
    sessionId: string,
    workspace: string,
    remove: () => Promise<void>,
  ): Promise<string> {
    const id = randomId(ACTION_ID_LENGTH);
    // Nothing waits for this but the operator, so a first capture may take its time.
    if (this.checkpoints.obstacle(workspace) === undefined) {
      await this.link.call('capture', this.checkpoints.visit(workspace));
    }
    const title = `Removal of ${workspace}`;
    const place = { session_id: sessionId, owner: ROOT_OWNER, workspace };
    const action = this.checkpoints.begin({ id, kind: 'removal', title, ...place });
    try {
      const missing = await action.begun;
      if (missing !== undefined) {
        throw new WatchdeckError('no_checkpoint', `There is no checkpoint: ${missing}.`);
      }
      await remove();
      return id;
    } finally {
      await action.end();
      this.checkpoints.release(workspace);
    }
  }

  /** Gives up the workspace's watches with its last session. */
  release(sessionId: string): void {
    const sessions = this.parts.sessions.recent();
    const workspace = sessions.find(({ id }) => id === sessionId)?.workspace;
    const isNeeded = sessions.some(
      (other) => other.id !== sessionId && other.workspace === workspace && !other.closed_at,
    );
    if (workspace !== undefined && !isNeeded) this.checkpoints.release(workspace);
  }

  dispose(): Promise<void> {
    this.upkeep.dispose();
    return this.link.dispose();
  }

  private async beginEdit({ id, sessionId, owner, turnId, tool, paths }: Edit): Promise<void> {
    const { workspace } = this.parts.sessions.get(sessionId);
    const title = `${tool} ${relative(workspace, paths[0] ?? '')}`;
    const place = { session_id: sessionId, turn_id: turnId, owner, workspace };
    const action = this.checkpoints.begin({ id, kind: 'edit', title, paths, ...place });
    this.edits.set(id, action);
    await action.begun;
  }

  private async endEdit(id: string): Promise<void> {
    const action = this.edits.get(id);
    this.edits.delete(id);
    await action?.end();
  }

  private hear(event: RecorderEvent): void {
    const { services, sessions } = this.parts;
    if (event.type === 'ended') {
      this.noteEnded(event);
    } else if (event.type === 'session_totals') {
      const isKnown = new SessionStore(services.database).find(event.sessionId) !== undefined;
      if (isKnown) sessions.update(event.sessionId, { changes: event.totals });
      services.bus.publish({ type: 'changed', topic: CHANGES_TOPIC });
    } else if (event.text === undefined) {
      services.alerts.clear(event.id);
    } else {
      services.alerts.raise({ id: event.id, severity: 'warning', text: event.text });
    }
  }

  private noteEnded(ended: Ended): void {
    const { action, summary } = ended;
    if (action.kind === 'execution') this.amendExecution(action.id, () => summary);
    if (action.undoes === undefined) return;
    const undo = { undo_id: action.id, at: action.at };
    for (const id of action.undoes.actions) {
      this.amendExecution(id, ({ undos = [] }) => ({ undos: [...undos, undo] }));
    }
    const to = { sessionId: action.session_id, owner: action.owner };
    const target = listOfFiles(ended);
    this.parts.transcript.append(to, {
      kind: 'undo',
      undo_id: action.id,
      undone: action.undoes.id,
      target,
    });
    this.parts.mailbox.post(to, { kind: 'message', text: undoNotice(ended), wakes: false });
  }

  private amendExecution(id: string, factsFor: (record: Execution) => Partial<Execution>): void {
    const { ledger } = this.parts;
    const live = this.step.running.get(id);
    if (live !== undefined && !live.isFinished) {
      live.note(factsFor(live.record));
      return;
    }
    const record = ledger.store.find(id);
    if (record !== undefined) ledger.update({ ...record, ...factsFor(record) });
  }
}

function fileCount({ summary }: Ended): number {
  return summary.changes ? countFiles(summary.changes) : 0;
}

function listOfFiles(ended: Ended): string {
  const { paths } = ended;
  const names = paths.map((path) => JSON.stringify(path)).join(', ');
  return fileCount(ended) > paths.length ? `${names} and more` : names;
}

function undoNotice(ended: Ended): string {
  const { action } = ended;
  return `The operator undid changes of ${action.undoes?.id} in ${formatCount(fileCount(ended), 'file')} (undo ${action.id}): ${listOfFiles(ended)}. Read these again before you rely on them, and do not repeat the change unless you are asked to.`;
}
