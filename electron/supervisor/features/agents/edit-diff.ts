import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { unifiedDiff } from '@shared/display/unified-diff';
import { KIB } from '@shared/limits';
import type { FileChange } from '@shared/rehearsal';
import { entryAt } from '../../engine/sandbox/real-path';
import { bounded } from './parts';

const MAX_DIFFED_FILE_BYTES = 512 * KIB;
/** A patch of more files than this lists the rest without their diffs. */
const MAX_DIFFED_FILES = 50;

/** A file at one moment. Where it has no `text`, `note` says why. */
interface FileState {
  stamp: string;
  text?: string;
  note?: string;
}

export interface EditedFile {
  path: string;
  /** What the transcript calls it. */
  name: string;
  isCredential: boolean;
}

function stateOf({ path, isCredential }: EditedFile, index: number): FileState | undefined {
  const stats = entryAt(path);
  if (stats === undefined) return undefined;
  const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  if (isCredential) return { stamp, note: 'in a credential store, no diff' };
  if (!stats.isFile() || stats.size > MAX_DIFFED_FILE_BYTES || index >= MAX_DIFFED_FILES) {
    return { stamp, note: 'no diff' };
  }
  try {
    const bytes = readFileSync(path);
    const isText = !bytes.includes(0) && isUtf8(bytes);
    return isText ? { stamp, text: bytes.toString() } : { stamp, note: 'binary' };
  } catch {
    return { stamp, note: 'unreadable' };
  }
}

function changeOf(path: string, before?: FileState, after?: FileState): FileChange | undefined {
  const note = after?.note ?? before?.note;
  const isSame = note ? before?.stamp === after?.stamp : before?.text === after?.text;
  if (isSame) return undefined;
  let kind: FileChange['kind'] = 'changed';
  if (before === undefined) kind = 'created';
  if (after === undefined) kind = 'deleted';
  if (note) return { kind, path, note };
  const whole = unifiedDiff(before?.text ?? '', after?.text ?? '');
  const diff = bounded(whole);
  return { kind, path, diff, note: diff === whole ? undefined : 'diff cut short' };
}

/**
 * Notes the files as they are, and gives the way to learn what has changed since. The diff comes
 * from the disk, so it is the same for every client and does not rest on the client's word.
 */
export function watchFiles(files: EditedFile[]): () => FileChange[] {
  const before = files.map(stateOf);
  return () =>
    files.flatMap((file, index) => changeOf(file.name, before[index], stateOf(file, index)) ?? []);
}
