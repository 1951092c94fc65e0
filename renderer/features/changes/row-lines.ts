import type { ChangeReport, RecordedChange } from '@shared/changes';

/** One line of a row's list, and how many files it stands for. */
export interface RowLine {
  change: RecordedChange;
  files: number;
}

/** A folder that came or went as a whole takes one line, with the warnings of all its files. */
export function rowLines({ changes, folders = [] }: ChangeReport): RowLine[] {
  const lines = new Map<string, RowLine>();
  for (const change of changes) {
    const folder = folders.find(({ path }) => change.path.startsWith(path));
    if (folder === undefined) {
      lines.set(change.path, { change, files: 1 });
      continue;
    }
    const { path, files } = folder;
    const line = lines.get(path) ?? { change: { kind: change.kind, path }, files };
    line.change.not_in_git ||= change.not_in_git;
    line.change.doubt ??= change.doubt;
    if (change.not_covered) line.change.note = 'not all of it is covered';
    lines.set(path, line);
  }
  return [...lines.values()];
}
