import type { ChangeReport, PathChange, RecordedChange } from '@shared/changes';
import type { ActionRecord } from '../../../base/history/checkpoints/action-store';
import type { ContentStore } from '../../../base/history/checkpoints/content-store';
import { leftOutPaths } from '../../../base/history/checkpoints/entry-store';
import {
  type FileState,
  hasSameContent,
  omissionOf,
  type Transition,
} from '../../../base/history/checkpoints/file-state';
import {
  describeMode,
  describeSizes,
  diffContents,
  type FileDiff,
  MAX_DIFFED_FILE_BYTES,
  MAX_TOTAL_DIFF_CHARS,
  takeEvenly,
} from '../../../base/text/file-diff';
import {
  countKinds,
  historiesOf,
  kindOf,
  type PathHistory,
  selectPaths,
  withoutFilledFolders,
} from './path-history';
import { foldersAbove, pathsInside, toText } from './paths';
import { describeOmission, reverse } from './reversal';
import type { Store } from './store';

export const MAX_LISTED_PATHS = 2000;
const MAX_LISTED_LEFT_OUT = 10;
const MAX_LISTED_LIMITS = 20;

/** A folder's ends in a slash. */
export function shownPath({ path, before, after }: Transition): string {
  const isFolder = [before, after].every((state) => !state || state.type === 'folder');
  return toText(path) + (isFolder ? '/' : '');
}

/** Where others wrote in between, the file as it would be with their edits alone. */
function baselineOf(history: PathHistory, contents: ContentStore): FileState | undefined {
  if (history.runs.length === 1) return history.before;
  const reversal = reverse(history.after, history.runs, contents);
  return 'conflict' in reversal ? history.before : reversal.state;
}

export function diffOf(history: PathHistory, contents: ContentStore): FileDiff {
  const [before, after] = [baselineOf(history, contents), history.after].map((state) =>
    state?.type === 'file' ? state : undefined,
  );
  const files = [before, after].filter((file) => file !== undefined);
  if (files.length === 0 || (before && after && hasSameContent(before, after))) return {};
  if (files.some(({ hash, size }) => !hash || size > MAX_DIFFED_FILE_BYTES)) {
    return { note: `${describeSizes(files.map(({ size }) => size))}, no diff` };
  }
  const [old, fresh] = [before, after].map((file) =>
    file?.hash ? contents.read(file.hash) : undefined,
  );
  return diffContents(old, fresh);
}

function notesOf({ before, after }: Transition): (string | undefined)[] {
  const state = after ?? before;
  const isSameType = before?.type === after?.type;
  const earlierMode = isSameType && before?.type !== 'link' ? before?.mode : undefined;
  return [
    before && after && !isSameType ? `was a ${before.type}, now a ${after.type}` : undefined,
    after && after.type !== 'link'
      ? describeMode(earlierMode, after.mode, after.type === 'folder')
      : undefined,
    state?.type === 'link' ? `link to ${toText(state.target)}` : undefined,
    describeOmission(before) ?? describeOmission(after),
  ];
}

function describe(history: PathHistory, { note, ...diff }: FileDiff): RecordedChange {
  const { before, after, changes, doubt } = history;
  const state = after ?? before;
  return {
    kind: kindOf(history),
    path: shownPath(history),
    ...diff,
    note: [...notesOf(history), note].filter(Boolean).join(', ') || undefined,
    bytes: state?.type === 'file' ? state.size : undefined,
    not_in_git: (!after && changes.some((change) => change.notInGit)) || undefined,
    not_covered: Boolean(omissionOf(before) ?? omissionOf(after)) || undefined,
    doubt,
  };
}

export function isRunning({ ended_at, missing }: ActionRecord): boolean {
  return ended_at === undefined && missing === undefined;
}

/** Where the record of these actions falls short. */
export function limitsOf(actions: ActionRecord[]): string[] {
  const limits = actions.flatMap(({ id, missing, gap }) =>
    missing === undefined ? (gap ?? []) : `${id} has no checkpoint: ${missing}.`,
  );
  return [...new Set(limits)].slice(-MAX_LISTED_LIMITS);
}

function wholeFolders(all: PathHistory[], listed: PathHistory[]): ChangeReport['folders'] {
  const whole = new Set(all.filter((each) => kindOf(each) !== 'changed').map(({ path }) => path));
  const sizes = new Map<string, number>();
  for (const { path } of listed) {
    const folder = foldersAbove(path).findLast((above) => whole.has(above));
    if (folder !== undefined) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  }
  return [...sizes]
    .filter(([, files]) => files > 1)
    .slice(0, MAX_LISTED_PATHS)
    .map(([path, files]) => ({ path: `${toText(path)}/`, files }));
}

export interface ReportRequest {
  id: string;
  paths?: string[];
  diffs: boolean;
}

/** Deletions come first, as those are the ones to notice. */
export function changeReport(
  store: Store,
  actions: ActionRecord[],
  request: ReportRequest,
): ChangeReport {
  const root = actions[0]?.workspace ?? '';
  const chosen = request.paths && pathsInside(root, request.paths);
  const all = historiesOf(store.changes.of(request.id));
  const histories = selectPaths(withoutFilledFolders(all), chosen);
  const groups = ['deleted', 'changed', 'created'].map((kind) =>
    histories.filter((history) => kindOf(history) === kind),
  );
  let diffChars = 0;
  const changes = takeEvenly(groups, MAX_LISTED_PATHS).map((history) => {
    const { diff, ...rest } = diffOf(history, store.contents);
    if (diff === undefined || !request.diffs) return describe(history, rest);
    diffChars += diff.length;
    const fits = diffChars <= MAX_TOTAL_DIFF_CHARS;
    return describe(history, fits ? { ...rest, diff } : { ...rest, note: 'no room for its diff' });
  });
  const cut = changes.length < histories.length;
  const isUnknown = actions.every(({ missing }) => missing !== undefined);
  const leftOut = leftOutPaths(store.database, root, MAX_LISTED_LEFT_OUT);
  return {
    changes,
    counts: countKinds(histories),
    missing: isUnknown ? actions.at(-1)?.missing : undefined,
    limits: [...limitsOf(actions), ...(cut ? [`Only ${changes.length} changes are listed.`] : [])],
    running: actions.filter(isRunning).map(({ title }) => title),
    folders: wholeFolders(all, histories),
    left_out: leftOut.map((path) => `${toText(path)}/`),
  };
}

/** Newest first. */
export function changesOfPath(store: Store, named: string, limit: number): PathChange[] {
  return store.changes
    .workspaces()
    .flatMap((root) =>
      pathsInside(root, [named]).flatMap((path) => store.changes.under(root, path, limit)),
    )
    .sort((first, second) => second.change.id - first.change.id)
    .slice(0, limit)
    .map(({ change, action: { id, kind, session_id, workspace, title, at } }) => ({
      action: { id, kind, session_id, workspace, title, at },
      kind: kindOf(change),
      path: shownPath(change),
      doubt: change.doubt,
    }));
}
