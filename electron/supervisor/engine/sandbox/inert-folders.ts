import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { parseGitConfig, readGitFile } from './git-config';
import { entryAt } from './real-path';

/** All that `git init`, `git clone` and naming an author write. None of it runs a program. */
const INERT_GIT_SETTING =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode)|extensions\.(objectformat|refstorage)|user\.(name|email)|remote\.(url|fetch)|branch\.(remote|merge))$/;

/** These only restrict Claude Code, or let it call Watchdeck, which judges each call itself. */
const inertClaudeSettings = z.strictObject({
  permissions: z
    .strictObject({
      allow: z.array(z.string().regex(/^mcp__watchdeck(__(\w+|\*))?$/)),
      ask: z.array(z.string()),
      deny: z.array(z.string()),
    })
    .partial()
    .optional(),
  outputStyle: z.string().optional(),
  spinnerTipsEnabled: z.boolean().optional(),
});

/** Empty unless it is a plain file with one name: through a second, it could be changed later. */
function settledText(path: string): string {
  const stats = entryAt(path);
  return stats?.isFile() && stats.nlink === 1 ? readGitFile(path) : '';
}

function isInertGitConfig(text: string): boolean {
  // Only plain lines, so that git cannot read the text in some other way than this does.
  const plainLine = /^(\[\w+( "[\w./-]+")?\]|\t\w+ = [^\\\r]*|)$/;
  return (
    text !== '' &&
    text.split('\n').every((line) => plainLine.test(line)) &&
    parseGitConfig(text).every(({ name }) => INERT_GIT_SETTING.test(name))
  );
}

function hasOnlySampleHooks(folder: string): boolean {
  const isFolder = entryAt(folder)?.isDirectory() === true;
  return isFolder && readdirSync(folder).every((name) => name.endsWith('.sample'));
}

function isInertInRepository(path: string): boolean {
  const name = basename(path);
  if (name === 'config') return isInertGitConfig(settledText(path));
  if (name === 'hooks') return hasOnlySampleHooks(path);
  return !['commondir', 'config.worktree', 'modules', 'worktrees'].includes(name);
}

function isInertForClaude(path: string): boolean {
  const name = basename(path);
  if (name === 'worktrees') return entryAt(path)?.isDirectory() === true;
  if (name !== 'settings.local.json') return /\.(lock|quarantined-\w+)$/.test(name);
  try {
    return inertClaudeSettings.safeParse(JSON.parse(settledText(path))).success;
  } catch {
    return false;
  }
}

/** Folders that everyday work creates: `git init`, and Claude Code on the host at any moment. */
const EVERYDAY_FOLDERS = new Map([
  ['.git', isInertInRepository],
  ['.claude', isInertForClaude],
]);

/** What must go of a new folder with a protected name: all of it, or the parts that give reach. */
export function riskyPartsOf(folder: string): string[] {
  const isInert = EVERYDAY_FOLDERS.get(basename(folder));
  if (isInert === undefined) return [folder];
  try {
    return readdirSync(folder)
      .map((name) => join(folder, name))
      .filter((path) => !isInert(path));
  } catch {
    return [folder];
  }
}
