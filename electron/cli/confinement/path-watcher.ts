import { type FSWatcher, watch } from 'node:fs';
import { dirname, join } from 'node:path';

/** For folders that do not exist yet, and for events that the kernel drops. */
const POLL_MS = 5000;

function watchFolder(folder: string, onName: (name: string) => void): FSWatcher[] {
  try {
    return [watch(folder, (_event, name) => onName(name ?? '')).on('error', () => {})];
  } catch {
    return [];
  }
}

/** Calls `check` with each path that may have changed. Gives the function that stops it. */
export function watchPaths(paths: string[], check: (path: string) => void): () => void {
  const watchers = [...new Set(paths.map(dirname))].flatMap((folder) =>
    watchFolder(folder, (name) => {
      if (paths.includes(join(folder, name))) check(join(folder, name));
    }),
  );
  const timer = setInterval(() => {
    for (const path of paths) check(path);
  }, POLL_MS);
  return (): void => {
    clearInterval(timer);
    for (const watcher of watchers) watcher.close();
  };
}
