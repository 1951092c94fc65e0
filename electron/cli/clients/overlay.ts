import { cpSync, existsSync, lstatSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/**
 * Fills `top`, which holds some files, with links to all else in `base`. Gives the function that
 * carries over to `base` what a program has since made in `top`, or saved in a link's place.
 */
export function overlay(top: string, base: string): () => void {
  const ours = readdirSync(top, { withFileTypes: true });
  const ourNames = new Set(ours.map((entry) => entry.name));
  const nested = ours
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => overlay(join(top, name), join(base, name)));
  for (const name of namesIn(base)) {
    if (!ourNames.has(name)) symlinkSync(join(base, name), join(top, name));
  }
  return () => {
    for (const carryOver of nested) carryOver();
    for (const name of namesIn(top)) {
      if (ourNames.has(name) || lstatSync(join(top, name)).isSymbolicLink()) continue;
      const target = join(base, name);
      // The user's own file may be a link, such as one into a repository of dotfiles.
      const real = existsSync(target) ? realpathSync(target) : target;
      cpSync(join(top, name), real, { recursive: true });
    }
  };
}
