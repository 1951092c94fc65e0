import { createHash } from 'node:crypto';
import type { UndoPlan, UndoStep } from '@shared/changes';
import { describeRunning } from '@shared/display/changes';
import { formatDuration } from '@shared/display/quantities';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { ActionRecord } from '../../../base/history/checkpoints/action-store';
import type { EntryStore } from '../../../base/history/checkpoints/entry-store';
import {
  type FileState,
  isCoveredFolder,
  isSameState,
  type Transition,
} from '../../../base/history/checkpoints/file-state';
import { takeEvenly } from '../../../base/text/file-diff';
import { AGENT_CLIENT_SETTINGS } from '../../../engine/sandbox/built-in-protections';
import { isRunning, limitsOf, MAX_LISTED_PATHS, shownPath } from './change-report';
import type { UndoRequest } from './messages';
import { holdsContentOf, OnlyCopies } from './only-copies';
import { historiesOf, type PathHistory, selectPaths, withoutFilledFolders } from './path-history';
import { childOf, folderOf, foldersAbove, isAtOrUnder, nameOf, pathsInside, toText } from './paths';
import { type Reversal, reverse } from './reversal';
import type { Store } from './store';
import { TIME_TO_SAVE_MS } from './writers';

const OWNER_WRITES = 0o200;
const NEW_FOLDER: FileState = { type: 'folder', mode: 0o755 };
/** These are protected in a subfolder too. */
const GUARDED_NAMES = new Set(['.git', ...AGENT_CLIENT_SETTINGS]);
const EFFECTS_IN_ORDER = ['conflict', 'skip', 'merge', 'restore', 'remove'] as const;

/** From what is at a path now, to what the undo puts there. */
interface Step extends Transition, Pick<UndoStep, 'effect' | 'note' | 'doubt'> {}

function isWrite({ effect }: Step): boolean {
  return effect !== 'conflict' && effect !== 'skip';
}

function caveatsOf(actions: ActionRecord[]): string[] {
  const commands = actions.filter(({ paths }) => paths === undefined);
  const ms = commands.reduce((sum, { at, ended_at = at }) => sum + ended_at - at, 0);
  const duration = `It ran for ${formatDuration(ms)}. A file that you saved meanwhile counts as its change.`;
  const stays = new Set(actions.flatMap((action) => action.stays ?? []));
  const running = describeRunning(actions.filter(isRunning).map(({ title }) => title));
  return [
    ...stays,
    ...limitsOf(actions),
    ...(running === undefined ? [] : [running]),
    ...(ms >= TIME_TO_SAVE_MS ? [duration] : []),
  ];
}

/** Works out how to take changes back, from the workspace's state as it was just scanned. */
export class UndoPlanner {
  private readonly steps = new Map<string, Step>();
  private readonly histories: Map<string, PathHistory>;
  private readonly guarded: string[];

  constructor(
    private readonly store: Store,
    private readonly entries: EntryStore,
    private readonly actions: ActionRecord[],
    private readonly request: UndoRequest,
  ) {
    const root = actions[0]?.workspace ?? '';
    const histories = historiesOf(store.changes.of(request.id));
    this.histories = new Map(histories.map((history) => [history.path, history]));
    this.guarded = pathsInside(root, request.guarded);
    for (const named of request.paths ?? []) {
      if (selectPaths(histories, pathsInside(root, [named])).length > 0) continue;
      const message = `${request.id} did not change ${named}. A path starts from the workspace's top, ${root}, and "watchdeck changes ${request.id}" lists them.`;
      throw new WatchdeckError('nothing_to_undo', message);
    }
    const chosen = request.paths && pathsInside(root, request.paths);
    for (const history of selectPaths(histories, chosen)) this.addStep(history);
    do {
      for (const step of this.inOrder().reverse()) this.keepFilledFolder(step);
      for (const step of this.inOrder()) this.provideFolders(step);
    } while (this.keepOnlyCopies());
  }

  /** Folders come before their contents. */
  get writes(): Transition[] {
    const writes = new Map<string, Transition>();
    for (const { path, before, after } of this.inOrder().filter(isWrite)) {
      const folder = folderOf(path);
      const state = writes.has(folder) ? undefined : this.current(folder);
      // The writer opens a read-only folder that it is given, and closes it again.
      if (state?.type === 'folder' && (state.mode & OWNER_WRITES) === 0) {
        writes.set(folder, { path: folder, before: state, after: state });
      }
      writes.set(path, { path, before, after });
    }
    return [...writes.values()];
  }

  /** The actions whose changes the writes take back. */
  get undoneActions(): string[] {
    const written = this.inOrder().filter(isWrite);
    const changes = written.flatMap(({ path }) => this.histories.get(path)?.changes ?? []);
    return [...new Set(changes.map(({ actionId }) => actionId))];
  }

  /** Notes a write that was planned and could not be made. */
  markFailed(path: string, reason: string): void {
    const step = this.steps.get(path);
    if (step) leaveAlone(step, reason);
  }

  plan(): UndoPlan {
    const steps = withoutFilledFolders(this.inOrder());
    const counts = { conflict: 0, skip: 0, merge: 0, restore: 0, remove: 0 };
    for (const { effect } of steps) counts[effect] += 1;
    const isGuarded = ({ path }: Step): boolean =>
      this.guarded.some((folder) => isAtOrUnder(path, folder)) ||
      path.split('/').some((name) => GUARDED_NAMES.has(name));
    const ordinary = steps.filter((step) => !isGuarded(step));
    const groups = EFFECTS_IN_ORDER.map((effect) =>
      ordinary.filter((step) => step.effect === effect),
    );
    // A protected path is never cut from the list.
    const listed = [...steps.filter(isGuarded), ...takeEvenly(groups, MAX_LISTED_PATHS)];
    const identity = JSON.stringify(this.writes, (key, value) =>
      key === 'version' ? undefined : value,
    );
    return {
      steps: listed.map((step) => ({
        path: shownPath(step),
        effect: step.effect,
        note: step.note,
        doubt: step.doubt,
        protected: isGuarded(step) || undefined,
      })),
      counts,
      doubtful: steps.filter(({ doubt, effect }) => doubt && effect !== 'conflict').length,
      caveats: caveatsOf(this.actions),
      fingerprint: createHash('sha256').update(identity).digest('hex').slice(0, 32),
    };
  }

  private inOrder(): Step[] {
    return [...this.steps.values()].sort((first, second) => (first.path < second.path ? -1 : 1));
  }

  private current(path: string): FileState | undefined {
    return this.entries.find(folderOf(path), nameOf(path))?.state;
  }

  private afterwards(path: string): FileState | undefined {
    const step = this.steps.get(path);
    return step && isWrite(step) ? step.after : this.current(path);
  }

  private addStep({ path, runs, doubt, before: original }: PathHistory): void {
    const before = this.current(path);
    let reversal: Reversal;
    try {
      reversal = reverse(before, runs, this.store.contents);
    } catch (error) {
      reversal = { conflict: messageOf(error) };
    }
    if ('conflict' in reversal) {
      const note = reversal.conflict;
      this.steps.set(path, { path, before, after: original, doubt, effect: 'conflict', note });
      return;
    }
    const { state: after, isMerged } = reversal;
    if (isSameState(before, after)) return;
    const step: Step = { path, before, after, doubt, effect: after ? 'restore' : 'remove' };
    if (isMerged) step.effect = 'merge';
    if (doubt && !this.request.include_doubtful) step.effect = 'skip';
    this.steps.set(path, step);
  }

  /** Half of a move is not undone without the other. Says whether it left a further path alone. */
  private keepOnlyCopies(): boolean {
    const steps = this.inOrder();
    const unrestored = steps
      .filter(({ effect }) => effect === 'conflict')
      .flatMap(({ path }) => this.histories.get(path) ?? [])
      .filter(({ path, before }) => !holdsContentOf(this.current(path), before));
    const copies = new OnlyCopies(unrestored);
    let hasKept = false;
    for (const step of steps.filter(isWrite)) {
      const source = copies.endangeredBy(step, this.histories.get(step.path));
      if (source === undefined) continue;
      leaveAlone(step, `it may be the only copy of ${toText(source)}, which cannot be restored`);
      hasKept = true;
    }
    return hasKept;
  }

  /** A folder goes only where all that it holds goes too. */
  private keepFilledFolder(step: Step): void {
    if (!isWrite(step) || step.before?.type !== 'folder' || step.after?.type === 'folder') return;
    const names = this.entries.namesIn(step.path);
    if (names.some((name) => this.afterwards(childOf(step.path, name)))) {
      leaveAlone(step, 'it holds other files');
    }
  }

  /** Makes the folders above a restored path again. Nothing is written through a link. */
  private provideFolders(step: Step): void {
    if (!isWrite(step) || step.after === undefined) return;
    const lacking = foldersAbove(step.path).filter(
      (path) => !isCoveredFolder(this.afterwards(path)),
    );
    if (lacking.some((path) => this.afterwards(path) !== undefined)) {
      leaveAlone(step, 'a folder above it is now a link, a file or left out of checkpoints');
      return;
    }
    for (const path of lacking) {
      const original = this.histories.get(path)?.before;
      const after = isCoveredFolder(original) ? original : NEW_FOLDER;
      this.steps.set(path, { path, before: this.current(path), after, effect: 'restore' });
    }
  }
}

function leaveAlone(step: Step, reason: string): void {
  step.effect = 'conflict';
  step.note = reason;
}
