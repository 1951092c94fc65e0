import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Downloads live outside the checkout, so that every clone and installation shares them. */
export function cacheRoot(): string {
  const { WATCHDECK_SETUP_CACHE, XDG_CACHE_HOME } = process.env;
  return (
    WATCHDECK_SETUP_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'watchdeck-setup')
  );
}

/** Where the entry `name` is once it is complete. */
export function cachePath(name: string): string {
  return join(cacheRoot(), name.replace(/[^\w.-]+/g, '-').replace(/^-/, ''));
}

/**
 * Returns the entry `name`, which `fill` makes if it is absent. Each caller fills a folder of its
 * own and publishes it with one link, so a race or a crash never shows half an entry, and programs
 * that remember where they were installed are never moved.
 */
export async function cached(
  name: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const entry = cachePath(name);
  if (existsSync(entry)) return entry;
  mkdirSync(cacheRoot(), { recursive: true });
  const folder = mkdtempSync(`${entry}.`);
  chmodSync(folder, 0o755);
  try {
    await fill(folder);
    // A link whose folder was deleted would block the name for ever.
    if (!existsSync(entry)) rmSync(entry, { force: true });
    symlinkSync(folder, entry, 'junction');
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    const anotherCallerFinished = existsSync(entry);
    if (!anotherCallerFinished) throw error;
  }
  return entry;
}
