import type { ChangeReport, PathChange, UndoPlan } from '@shared/changes';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { ActionRecord, ActionSelection } from '../../../base/history/checkpoints/action-store';
import type { TurnTotals } from '../../../base/history/checkpoints/change-store';
import { isSameState } from '../../../base/history/checkpoints/file-state';
import { summarize } from './action-summary';
import { changeReport, changesOfPath, isRunning, type ReportRequest } from './change-report';
import type { RecorderData, RecorderEvent, RecorderSettings, UndoRequest, Visit } from './messages';
import { historiesOf } from './path-history';
import { folderOf, nameOf, pathsInside } from './paths';
import { applyLimits, isNearlyFull, type Pruned, prune } from './pruning';
import { SessionTotals } from './session-totals';
import { Store } from './store';
import { UndoPlanner } from './undo-plan';
import { UndoWriter } from './undo-writer';
import { Watcher } from './watcher';
import { Workspace } from './workspace';

/** Totals and limits are seen to this long after an action, off the path of the next command. */
const UPKEEP_DELAY_MS = 150;

export interface Ending extends Pick<ActionRecord, 'stays'> {
  /** The object folder of the workspace's repository. */
  gitObjects?: string;
}

/** All that the recorder's thread does. The supervisor calls its public methods by message. */
export class Recorder {
  private readonly store: Store;
  private readonly totals: SessionTotals;
  private readonly workspaces = new Map<string, Workspace>();
  private readonly closing = new AbortController();
  /** Why the supervisor stopped waiting for these actions' checkpoints. */
  private readonly abandoned = new Map<string, string>();
  /** Open actions that have no checkpoint. */
  private readonly unrecorded = new Map<string, ActionRecord>();
  /** Open actions whose ending outdates a report, even where they changed nothing. */
  private readonly shownAsRunning = new Set<string>();
  private watcher: Watcher | undefined;
  private upkeep: NodeJS.Timeout | undefined;
  private bytesAfterPruning = 0;

  constructor(
    { storePath, settings }: RecorderData,
    private readonly tell: (event: RecorderEvent) => void,
  ) {
    this.store = new Store(storePath, settings);
    this.totals = new SessionTotals(this.store, tell);
  }

  configure(settings: RecorderSettings): void {
    this.store.settings = settings;
    this.bytesAfterPruning = 0;
  }

  /** Makes the workspace's present content safe, and ends what a crash left open there. */
  capture(visit: Visit): Promise<void> {
    return this.inWorkspace(visit, (workspace) => this.catchUp(workspace, visit));
  }

  /** From its answer on, changes are the action's. Its `paths` are as a client names them. */
  begin(visit: Visit, draft: ActionRecord): Promise<void> {
    return this.inWorkspace(visit, async (workspace) => {
      const action = { ...draft, paths: draft.paths && pathsInside(visit.root, draft.paths) };
      try {
        await this.catchUp(workspace, visit);
        action.missing = this.abandoned.get(action.id);
        this.store.actions.saveOrHold(action);
      } catch (error) {
        action.missing = messageOf(error);
        this.store.actions.saveOrHold(action);
        throw error;
      } finally {
        if (action.missing === undefined) {
          workspace.writers.add(action);
        } else {
          workspace.writers.unrecorded.add(action.id);
          this.unrecorded.set(action.id, action);
        }
      }
    });
  }

  /** The action runs without waiting any longer for its checkpoint. */
  abandon(visit: Visit, id: string, reason: string): void {
    this.abandoned.set(id, reason);
    this.workspace(visit).writers.unrecorded.add(id);
  }

  /** Its summary comes as an `ended` event, before the answer. */
  end(visit: Visit, id: string, ending: Ending): Promise<void> {
    return this.inWorkspace(visit, async (workspace) => {
      const { writers } = workspace;
      const action = writers.open.get(id)?.action ?? this.unrecorded.get(id);
      try {
        await workspace.scan(visit, id);
      } catch (error) {
        if (action) action.missing ??= messageOf(error);
        throw error;
      } finally {
        writers.unrecorded.delete(id);
        this.unrecorded.delete(id);
        this.abandoned.delete(id);
        if (action) await this.close(workspace, action, visit.now, ending);
      }
    });
  }

  /** The workspaces in which an earlier supervisor left actions open. */
  unfinishedWorkspaces(): string[] {
    return [...new Set(this.store.actions.open().map(({ workspace }) => workspace))];
  }

  /** The latest action that an id stands for. */
  find(id: string): ActionRecord | undefined {
    return this.store.actions.of(id).at(-1);
  }

  /** What is still running is first brought up to date. */
  async report(visit: Visit, request: ReportRequest): Promise<ChangeReport> {
    if (this.store.actions.of(request.id).some(isRunning)) await this.capture(visit);
    const actions = this.store.actions.of(request.id);
    for (const { id } of actions.filter(isRunning)) this.shownAsRunning.add(id);
    return this.store.write(() => changeReport(this.store, actions, request));
  }

  /** Undefined for a workspace that is not in use, as a look at an old row must not scan it. */
  async isUntouched(visit: Visit, id: string): Promise<boolean | undefined> {
    if (!this.workspaces.get(visit.root)?.isWatched) return undefined;
    return this.inWorkspace(visit, async (workspace) => {
      await this.catchUp(workspace, visit);
      return historiesOf(this.store.changes.of(id)).every(({ path, after }) =>
        isSameState(after, workspace.entries.find(folderOf(path), nameOf(path))?.state),
      );
    });
  }

  turnsOf(sessionId: string): TurnTotals[] {
    return this.store.changes.turnsOf(sessionId);
  }

  changesOfPath(path: string, limit: number): PathChange[] {
    return changesOfPath(this.store, path, limit);
  }

  planUndo(visit: Visit, request: UndoRequest): Promise<UndoPlan> {
    return this.inWorkspace(visit, async (workspace) => {
      await this.catchUp(workspace, visit);
      return this.planner(workspace, request).plan();
    });
  }

  undo(
    visit: Visit,
    request: UndoRequest & { fingerprint: string },
    draft: ActionRecord,
  ): Promise<UndoPlan> {
    return this.inWorkspace(visit, async (workspace) => {
      await this.catchUp(workspace, visit);
      const planner = this.planner(workspace, request);
      const { writes } = planner;
      if (planner.plan().fingerprint !== request.fingerprint) {
        const message =
          'Files have changed since the plan was shown, so nothing was undone. Look at it again.';
        throw new WatchdeckError('plan_outdated', message);
      }
      if (writes.length === 0) return planner.plan();
      const undoes = { id: request.id, actions: planner.undoneActions };
      const action = { ...draft, undoes, paths: writes.map(({ path }) => path) };
      this.store.write(() => {
        this.store.actions.save(action);
        this.store.actions.setJournal(action.id, writes);
      });
      this.store.database.flush();
      // As an orphan it is carried out by the same code that completes an undo after a crash.
      workspace.writers.add(action, true);
      const failures = await this.writeJournals(workspace);
      await this.catchUp(workspace, visit, false);
      for (const [path, reason] of failures) planner.markFailed(path, reason);
      return { ...planner.plan(), undo_id: action.id };
    });
  }

  clean(selection: ActionSelection, dryRun: boolean): Pruned {
    return prune(this.store, selection, new Set(this.workspaces.keys()), dryRun);
  }

  applyLimits(now: number): void {
    if (applyLimits(this.store, now, new Set(this.workspaces.keys()))) {
      const text =
        'The checkpoint store reached checkpoints.quota_bytes, so the oldest checkpoints were removed.';
      this.tell({ type: 'problem', id: 'checkpoints-removed', text });
    }
    this.bytesAfterPruning = this.store.database.usedBytes();
  }

  /** Gives up a workspace's watches. Its stored state stays until it is pruned, for a quick capture. */
  async release(root: string): Promise<void> {
    const workspace = this.workspaces.get(root);
    await workspace?.inTurn(async () => workspace.dispose());
    if (workspace?.isBusy === false) this.workspaces.delete(root);
  }

  async shutDown(): Promise<void> {
    this.closing.abort(new Error('Watchdeck was shut down'));
    clearTimeout(this.upkeep);
    for (const root of this.workspaces.keys()) await this.release(root);
    await this.watcher?.close();
    await this.totals.update().finally(() => this.store.database.close());
  }

  private workspace({ root }: Visit): Workspace {
    const watcher = (): Watcher => {
      if (!this.watcher?.isAlive) this.watcher = new Watcher();
      return this.watcher;
    };
    const others = (): Workspace[] =>
      [...this.workspaces.values()].filter((other) => other.root !== root);
    const parts = { store: this.store, signal: this.closing.signal, tell: this.tell, watcher };
    const workspace = this.workspaces.get(root) ?? new Workspace(root, { ...parts, others });
    this.workspaces.set(root, workspace);
    return workspace;
  }

  private inWorkspace<Result>(
    visit: Visit,
    work: (workspace: Workspace) => Promise<Result>,
  ): Promise<Result> {
    const workspace = this.workspace(visit);
    return workspace.inTurn(() => work(workspace));
  }

  private planner(workspace: Workspace, request: UndoRequest): UndoPlanner {
    const actions = this.store.actions.of(request.id);
    return this.store.write(() => new UndoPlanner(this.store, workspace.entries, actions, request));
  }

  private async writeJournals(workspace: Workspace): Promise<Map<string, string>> {
    const failures = new Map<string, string>();
    for (const { action, isOrphan } of workspace.writers.open.values()) {
      const journal = isOrphan ? this.store.actions.journal(action.id) : undefined;
      if (journal === undefined) continue;
      const writer = new UndoWriter(workspace.root, action.id, this.store.contents);
      await writer.run(journal);
      for (const [path, reason] of writer.failures) failures.set(path, reason);
    }
    return failures;
  }

  private async catchUp(workspace: Workspace, visit: Visit, withJournals = true): Promise<void> {
    if (withJournals) await this.writeJournals(workspace);
    await workspace.scan(visit);
    for (const writer of workspace.writers.open.values()) {
      if (!writer.isOrphan) continue;
      // A durable job goes on under the new supervisor.
      writer.isOrphan = false;
      if (!visit.background.includes(writer.action.id)) {
        await this.close(workspace, writer.action, visit.now, {});
      }
    }
  }

  private async close(
    workspace: Workspace,
    action: ActionRecord,
    now: number,
    { stays, gitObjects }: Ending,
  ): Promise<void> {
    const written = workspace.closeWriter(action.id);
    const ended = { ...action, stays, ended_at: now, paths: action.paths && [] };
    this.store.actions.saveOrHold(ended);
    this.tell({
      type: 'ended',
      action: ended,
      ...(await summarize(this.store, ended, gitObjects)),
    });
    const wasShown = this.shownAsRunning.delete(action.id);
    if (!written?.size && !wasShown) return;
    this.totals.markStale(action.session_id, written ?? []);
    this.upkeep ??= setTimeout(() => void this.keepUp(now), UPKEEP_DELAY_MS);
  }

  private async keepUp(now: number): Promise<void> {
    const id = 'checkpoints-upkeep';
    try {
      this.upkeep = undefined;
      await this.totals.update();
      const hasFilled =
        isNearlyFull(this.store) && this.store.database.usedBytes() > this.bytesAfterPruning;
      if (hasFilled) this.applyLimits(now);
    } catch (error) {
      if (this.closing.signal.aborted) return;
      const text = `The checkpoint store cannot be written (${messageOf(error)}).`;
      this.tell({ type: 'problem', id, text });
    }
  }
}
