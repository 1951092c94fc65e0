import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

/** On disk, so that another process can carry over for one that was killed. */
const RECORD_FILE = '.watchdeck-overlay.json';

const recordSchema = z.object({ base: z.string(), ours: z.array(z.string()) });

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

function linkAllElse(top: string, base: string): void {
  const ours = readdirSync(top, { withFileTypes: true });
  const ourNames = new Set(ours.map((entry) => entry.name));
  for (const entry of ours) {
    if (entry.isDirectory()) linkAllElse(join(top, entry.name), join(base, entry.name));
  }
  for (const name of namesIn(base)) {
    if (!ourNames.has(name)) symlinkSync(join(base, name), join(top, name));
  }
}

/** Fills `top`, which holds some files, with links to all else in `base`. */
export function overlay(top: string, base: string): void {
  const ours = [RECORD_FILE, ...readdirSync(top, { recursive: true, encoding: 'utf8' })];
  writeFileSync(join(top, RECORD_FILE), JSON.stringify({ base, ours }));
  linkAllElse(top, base);
}

function overwritesNothingNewer(source: string, target: string): boolean {
  const saved = lstatSync(source);
  const changedAt = statSync(target, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return saved.isDirectory() || saved.mtimeMs >= changedAt;
}

/** Leaves a link, since a program may still be using the overlay. */
function moveToBase(path: string, target: string): void {
  // The user's own file may be a link, such as one into a repository of dotfiles.
  const real = existsSync(target) ? realpathSync(target) : target;
  cpSync(path, real, { recursive: true, preserveTimestamps: true, filter: overwritesNothingNewer });
  rmSync(path, { recursive: true });
  symlinkSync(target, path);
}

/** Nothing of `top` will be carried over. A confined program must not write to the base that way. */
export function forgetOverlay(top: string): void {
  rmSync(join(top, RECORD_FILE), { force: true });
}

/** If `top` is an overlay, moves to its base what a program has made, or saved in a link's place. */
export function carryOver(top: string): void {
  const recordPath = join(top, RECORD_FILE);
  if (!existsSync(recordPath)) return;
  const { base, ours } = recordSchema.parse(JSON.parse(readFileSync(recordPath, 'utf8')));
  const visit = (folder: string): void => {
    for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      if (entry.isSymbolicLink()) continue;
      if (!ours.includes(name)) moveToBase(join(top, name), join(base, name));
      else if (entry.isDirectory()) visit(name);
    }
  };
  visit('');
}
