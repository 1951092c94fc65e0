import { inodeOf } from '../../../base/history/checkpoints/entry-store';
import {
  type FileState,
  hasSameContent,
  omissionOf,
  type Transition,
} from '../../../base/history/checkpoints/file-state';
import type { PathHistory } from './path-history';

export function holdsContentOf(
  state: FileState | undefined,
  other: FileState | undefined,
): boolean {
  return state?.type === 'file' && other?.type === 'file' && hasSameContent(state, other);
}

/** What an undo cannot put back where it was, and the files that may be all that is left of it. */
export class OnlyCopies {
  private readonly byHash = new Map<string, string>();
  private readonly byInode = new Map<string, string>();
  private readonly byAction = new Map<string, string>();

  constructor(unrestored: PathHistory[]) {
    for (const { path, before, after, changes } of unrestored) {
      if (holdsContentOf(after, before) || (before?.type === 'file' && before.size === 0)) continue;
      if (before?.type === 'file' && before.hash) this.byHash.set(before.hash, path);
      if (omissionOf(before) === undefined) continue;
      if (before?.type === 'file') this.byInode.set(inodeOf(before.version), path);
      // Nothing is known of its content, so any new file may hold it, as after `gzip` or `mv`.
      const deletion = after ? undefined : changes.at(-1);
      if (deletion) this.byAction.set(deletion.actionId, path);
    }
  }

  /** The path whose earlier content this write may take out of the workspace. */
  endangeredBy({ path, before, after }: Transition, history?: PathHistory): string | undefined {
    if (before === undefined || before.type === 'folder') return undefined;
    if (holdsContentOf(after, before)) return undefined;
    const creation = after ? undefined : history?.changes[0];
    const sources = [
      before.type === 'file' ? this.byHash.get(before.hash ?? '') : undefined,
      before.type === 'file' ? this.byInode.get(inodeOf(before.version)) : undefined,
      creation && this.byAction.get(creation.actionId),
    ];
    return sources.find((source) => source !== undefined && source !== path);
  }
}
