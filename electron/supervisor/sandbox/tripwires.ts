import { chmodSync, readdirSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { randomId } from '../runtime/ids';
import { parseGitConfig, readGitFile } from './git-config';
import { entryAt, pathsBetween } from './real-path';

/**
 * A protected name in a writable folder that no mount can cover: it is missing, and a mount point
 * would create it on the host, or it is a link. It is checked after the command instead.
 */
export const tripwireSchema = z.object({
  path: z.string(),
  /** The writable folder that it lies in. */
  root: z.string(),
  /** What it pointed to, if it was a link. */
  link_target: z.string().optional(),
});
export type Tripwire = z.infer<typeof tripwireSchema>;

/** All that `git init`, `git clone` and naming an author write. None of it runs a program. */
const INERT_GIT_SETTING =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode)|extensions\.(objectformat|refstorage)|user\.(name|email)|remote\.(url|fetch)|branch\.(remote|merge))$/;

function isInertGitConfig(path: string): boolean {
  const text = readGitFile(path);
  // Only plain lines, so that git cannot read the text in some other way than this does.
  const plainLine = /^(\[\w+( "[\w./-]+")?\]|\t\w+ = [^\\\r]*|)$/;
  return (
    text !== '' &&
    text.split('\n').every((line) => plainLine.test(line)) &&
    parseGitConfig(text).every(({ name }) => INERT_GIT_SETTING.test(name))
  );
}

function hasOnlySampleHooks(folder: string): boolean {
  return readdirSync(folder).every((name) => name.endsWith('.sample'));
}

/** `git init` is everyday work, so a new repository stays, less whatever could run a program. */
function riskyPartsOfRepository(gitDir: string): string[] {
  const isRisky = (name: string): boolean => {
    const path = join(gitDir, name);
    if (name === 'config') return !entryAt(path)?.isFile() || !isInertGitConfig(path);
    if (name === 'hooks') return !entryAt(path)?.isDirectory() || !hasOnlySampleHooks(path);
    return ['commondir', 'config.worktree', 'modules', 'worktrees'].includes(name);
  };
  try {
    return readdirSync(gitDir)
      .filter(isRisky)
      .map((name) => join(gitDir, name));
  } catch {
    return [gitDir];
  }
}

/** A command could otherwise hide a name from this check, or pin it, with `chmod`. */
function restoreAccess(folder: string): void {
  const stats = entryAt(folder);
  if (stats?.isDirectory() && (stats.mode & 0o700) !== 0o700 && stats.uid === process.getuid?.()) {
    chmodSync(folder, stats.mode | 0o700);
  }
}

function intruders({ path, root, link_target: linkTarget }: Tripwire): string[] {
  // Never through a link, or a command could have any file on the host moved.
  for (const folder of [root, ...pathsBetween(root, path)]) {
    const stats = entryAt(folder);
    if (!stats) return [];
    if (stats.isSymbolicLink()) return [folder];
    if (!(stats.mode & 0o100)) restoreAccess(folder);
  }
  const stats = entryAt(path);
  if (!stats || (stats.isSymbolicLink() && readlinkSync(path) === linkTarget)) return [];
  const isNewRepository = !linkTarget && basename(path) === '.git' && stats.isDirectory();
  return isNewRepository ? riskyPartsOfRepository(path) : [path];
}

function moveAside(path: string): string {
  const aside = `${path}.quarantined-${randomId(6)}`;
  restoreAccess(dirname(path));
  renameSync(path, aside);
  return `${path} is a protected name, and appeared while a confined command ran. It was moved to ${aside}.`;
}

/** Moves aside whatever took a protected name, and says what it did. Deletes nothing. */
export function checkTripwires(tripwires: Tripwire[]): string[] {
  const findings: string[] = [];
  for (const tripwire of tripwires) {
    const { path, link_target: linkTarget } = tripwire;
    try {
      const moved = intruders(tripwire);
      findings.push(...moved.map(moveAside));
      if (linkTarget && moved.includes(path)) symlinkSync(linkTarget, path);
    } catch (error) {
      findings.push(`The protected name ${path} could not be put back: ${messageOf(error)}`);
    }
  }
  return findings;
}
