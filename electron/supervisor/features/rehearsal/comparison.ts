import { constants } from 'node:fs';
import { messageOf } from '@shared/errors';
import type { FileChange } from '@shared/rehearsal';
import type { Layer } from '../../engine/sandbox/sandbox';
import { Entry } from './entry';

const MAX_VISITS = 100_000;

export interface Difference {
  kind: FileChange['kind'];
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

/** One path, as it really is, as the command left it, and in the overlay's record of changes. */
interface Views {
  before: Entry | undefined;
  after: Entry | undefined;
  upper: Entry | undefined;
}

async function isSame(before: Entry, after: Entry): Promise<boolean> {
  if (before.stats.mode !== after.stats.mode) return false;
  if (before.stats.isSymbolicLink()) return (await before.target()) === (await after.target());
  if (!before.stats.isFile()) return true;
  return (
    before.stats.size === after.stats.size && (await before.digest()) === (await after.digest())
  );
}

function typeOf({ stats }: Entry): number {
  return stats.mode & constants.S_IFMT;
}

/** Finds what a rehearsal changed. Its cost grows with the changes, and not with the workspace. */
export class Comparison {
  readonly differences: Difference[] = [];
  /** Why the differences may not be all. */
  gap: string | undefined;
  private visits = 0;

  async add({ real, merged, upper }: Layer): Promise<void> {
    const at = (path: string): Promise<Entry | undefined> => Entry.at(Buffer.from(path));
    await this.visit(real, {
      before: await at(real),
      after: await at(merged),
      upper: await at(upper),
    });
  }

  private async visit(path: string, views: Views): Promise<void> {
    const { before, after, upper } = views;
    if (before && after && typeOf(before) !== typeOf(after)) {
      await this.visit(path, { before, after: undefined, upper: undefined });
      return this.visit(path, { before: undefined, after, upper });
    }
    if (after && !after.stats.isSymbolicLink()) await after.makeReadable();
    const names = await this.namesToVisit(views);
    if (before && after) {
      if (!(await isSame(before, after)))
        this.differences.push({ kind: 'changed', path, before, after });
    } else if (names.length === 0 && (before || after)) {
      // A folder that holds anything is told by its contents.
      this.differences.push({ kind: after ? 'created' : 'deleted', path, before, after });
    }
    for (const name of names) {
      this.visits += 1;
      if (this.visits > MAX_VISITS) {
        this.gap = `The comparison stopped after ${MAX_VISITS.toLocaleString('en')} files.`;
        return;
      }
      await this.visitChild(path, name, views);
    }
  }

  private async visitChild(folder: string, name: string, views: Views): Promise<void> {
    try {
      const [before, after, upper] = await Promise.all(
        [views.before, views.after, views.upper].map((view) => view?.child(name)),
      );
      await this.visit(`${folder}/${Buffer.from(name, 'latin1')}`, { before, after, upper });
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      this.gap ??= `Some files could not be compared (${cause}).`;
    }
  }

  /** What the overlay holds, and what is gone with no trace there, as from a folder made anew. */
  private async namesToVisit({ before, after, upper }: Views): Promise<string[]> {
    const kept = new Set(await after?.names());
    const gone = ((await before?.names()) ?? []).filter((name) => !kept.has(name));
    const touched = ((await upper?.names()) ?? []).filter((name) => kept.has(name));
    return [...gone, ...touched].sort();
  }
}
