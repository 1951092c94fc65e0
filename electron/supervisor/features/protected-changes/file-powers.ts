import { createHash } from 'node:crypto';
import { basename, dirname, resolve, sep } from 'node:path';
import { clientFilePowers } from '../../engine/sandbox/client-powers';
import { gitConfigPowers } from '../../engine/sandbox/git-powers';
import { type Power, runs, widens } from '../../engine/sandbox/powers';
import { isWithin, realPathOf } from '../../engine/sandbox/real-path';
import type { Place } from './places';

const GIT_HEAD = /^(ref:\s*refs\/|[0-9a-f]{40})/i;
/** Git LFS writes these into every clone that uses it, and a push without them loses its files. */
const LFS_HOOK =
  /^#!\/bin\/sh\ncommand -v git-lfs >\/dev\/null 2>&1 \|\| \{ (echo|printf) >&2( "([^"$`\\]|\\n)*")+; exit 2; \}\ngit lfs [a-z-]+ "\$@"\n$/;
const WORK_TREE = 'core.worktree = ';

function digestOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 12);
}

function hookPowers(text: string): Power[] {
  return LFS_HOOK.test(text) ? [] : [runs(`a git hook (${digestOf(text)})`)];
}

/** Every submodule names its working tree, which is harmless inside its own project. */
function configPowers(path: string, text: string): Power[] {
  const [project = path] = path.split(`${sep}.git${sep}`);
  const isOwnTree = ({ what }: Power): boolean =>
    what.startsWith(WORK_TREE) &&
    isWithin(resolve(dirname(path), what.slice(WORK_TREE.length)), project);
  return gitConfigPowers(text).filter((power) => !isOwnTree(power));
}

function commondirPowers(path: string, text: string): Power[] {
  const worktrees = dirname(dirname(path));
  const target = realPathOf(resolve(dirname(path), text.trim()));
  const isOwn = basename(worktrees) === 'worktrees' && target === dirname(worktrees);
  return isOwn || text === '' ? [] : [runs(`git takes its hooks and configuration from ${target}`)];
}

/** What a regular file's text can do in its place. */
export function filePowers({ path, role, name }: Place, text: string): Power[] {
  switch (role) {
    case 'client':
      return clientFilePowers(name, text);
    case 'git-config':
      return configPowers(path, text);
    case 'hook':
      return hookPowers(text);
    case 'git-named':
      return text.startsWith('#!') ? hookPowers(text) : configPowers(path, text);
    case 'commondir':
      return commondirPowers(path, text);
    case 'head':
      return GIT_HEAD.test(text)
        ? [runs("git takes this folder's own files for its hooks and configuration")]
        : [];
    case 'watchdeck':
      return [runs(`Watchdeck runs or obeys it (${digestOf(text)})`)];
    case 'configured':
      return [widens(`protected_paths makes it read-only (${digestOf(text)})`)];
    case 'credentials':
      return [widens('programs take their credentials and settings from it')];
    case 'git-folder':
    case 'git-folders':
      return [];
  }
}
