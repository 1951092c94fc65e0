import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { searchFolders } from '../../engine/sandbox/folder-search';
import { readGitFile } from '../../engine/sandbox/git-config';
import { entryAt } from '../../engine/sandbox/real-path';
import type { ChangeItems } from './change-items';
import { type Place, placeNamed } from './places';
import { Survey, stampOf } from './survey';
import { describePowers, diffOf, settingsOf } from './wording';

/** Version 0.1 renamed what it distrusted to `NAME.quarantined-ID`, where it lay. */
const LEFTOVER = /^(.+)\.quarantined-\w{6}$/;
const SEARCH = { depth: 2, folders: 300 };
const MAX_OFFERS_IN_A_WORKSPACE = 50;

function leftoversIn(workspace: string): string[] {
  return [workspace, join(workspace, '.git')]
    .flatMap((top) => searchFolders(top, SEARCH).listings)
    .flatMap(({ path, names }) =>
      [...names].filter((name) => LEFTOVER.test(name)).map((name) => join(path, name)),
    );
}

/** Offers to restore what the released version moved aside. Each file is offered once. */
export class Leftovers {
  private readonly searched = new Set<string>();
  private readonly offeredFile: string;

  constructor(
    folder: string,
    private readonly items: ChangeItems,
  ) {
    this.offeredFile = join(folder, 'offered');
  }

  offer(workspace: string): void {
    if (this.searched.has(workspace)) return;
    this.searched.add(workspace);
    const found = leftoversIn(workspace).slice(0, MAX_OFFERS_IN_A_WORKSPACE);
    if (found.length === 0) return;
    const offered = existsSync(this.offeredFile) ? readFileSync(this.offeredFile, 'utf8') : '';
    mkdirSync(dirname(this.offeredFile), { recursive: true, mode: 0o700 });
    for (const kept of found) {
      const line = `${JSON.stringify(kept)}\n`;
      if (offered.includes(line)) continue;
      this.post(workspace, kept);
      appendFileSync(this.offeredFile, line);
    }
  }

  private post(workspace: string, kept: string): void {
    const path = join(dirname(kept), basename(kept).replace(LEFTOVER, '$1'));
    const name = relative(workspace, path);
    const isClients = placeNamed(path, name.split('/')[0]).role === 'client';
    const place: Place = isClients ? { path, name, role: 'client' } : placeNamed(path);
    const survey = new Survey({ names: [], folders: [workspace], closed: [] });
    const powers = survey.powersAt({ ...place, path: kept });
    // A file that can do nothing may be a secret, such as `.env`, and needs no diff to be judged.
    const text = powers.length > 0 && entryAt(kept)?.isFile() ? readGitFile(kept) : undefined;
    const content = { stamp: '', powers, text };
    const effect = powers.length > 0 ? `It ${describePowers(powers)}` : 'It runs no program.';
    this.items.post(
      {
        path,
        set_aside: kept,
        text: `${path} was moved to ${basename(kept)}, as an earlier version of Watchdeck did with protected names. ${effect}`,
        diff: diffOf(undefined, content),
        settings_of: settingsOf({ place, project: workspace }),
      },
      { project: workspace, content, kept_stamp: stampOf(entryAt(kept)) },
    );
  }
}
