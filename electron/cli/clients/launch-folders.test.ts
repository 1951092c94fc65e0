import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { createScratch } from '../../supervisor/testing/scratch';
import { launchFolder, sweepLaunchFolders } from './launch-folders';

test("only an old folder of a launch that has ended is swept, without the user's files", () => {
  const scratch = createScratch();
  onTestFinished(() => scratch.remove());
  const places = resolvePlaces(scratch.env);
  const running = launchFolder(places, 'running');
  const { pid } = spawnSync('true');
  const [recent, old] = ['recent', 'old'].map((id) => join(dirname(running), `${pid}-${id}`));
  for (const folder of [running, recent, old]) mkdirSync(folder, { recursive: true });
  const theirs = join(scratch.home, 'notes');
  writeFileSync(theirs, '');
  symlinkSync(scratch.home, join(old, 'home'));
  for (const folder of [running, old]) utimesSync(folder, 0, 0);

  sweepLaunchFolders(places);

  expect([running, recent, old, theirs].filter(existsSync)).toEqual([running, recent, theirs]);
});
