import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const MAX_POINTER_BYTES = 4096;
const SHORT_HASH_CHARS = 8;

/** A command may have put a FIFO or a huge file here, and reading either would stall us. */
function readPointer(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_POINTER_BYTES) return undefined;
  return readFileSync(path, 'utf8').trim();
}

function readHead(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const linked = readPointer(dotGit)?.replace(/^gitdir: /, '');
  return readPointer(join(linked === undefined ? dotGit : resolve(folder, linked), 'HEAD'));
}

/** Reads the files instead of running git, which would run whatever the repository configures. */
export function gitBranch(workspace: string): string | undefined {
  try {
    for (let folder = workspace; folder !== dirname(folder); folder = dirname(folder)) {
      const head = readHead(folder);
      if (head === undefined) continue;
      return /^ref: refs\/heads\/(.+)$/.exec(head)?.[1] ?? head.slice(0, SHORT_HASH_CHARS);
    }
  } catch {
    // An unreadable repository only goes without a label.
  }
  return undefined;
}
