import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Resolves every link in the part of an absolute path that exists. */
export function realTarget(path: string): string {
  const missing: string[] = [];
  for (let known = path; known !== dirname(known); known = dirname(known)) {
    try {
      return join(realpathSync.native(known), ...missing);
    } catch {
      missing.unshift(basename(known));
    }
  }
  return path;
}

export function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return 'folder';
    return stats?.isFile() ? 'file' : undefined;
  } catch {
    return undefined;
  }
}
