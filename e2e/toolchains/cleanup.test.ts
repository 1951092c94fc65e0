import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Deck } from '../testing/deck';

test('cleanup --caches shows what it would free, and frees it only with --yes', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  mkdirSync(join(deck.scratch.home, '.cache'));
  const agent = await deck.agent();
  await agent.bash('echo kept >~/.cache/a');

  const { stdout } = await deck.cli(['cleanup', '--caches']);
  expect(stdout).toMatch(new RegExp(`Dry run.*${deck.workspace} .*idle.*Nothing was removed`, 's'));
  expect((await agent.bash('cat ~/.cache/a')).output).toBe('kept\n');

  expect((await deck.cli(['cleanup', '--caches', '--yes'])).stdout).toMatch(
    /Removed .* 1 repository/,
  );
  expect((await agent.bash('ls -A ~/.cache')).output).toBe('');
});
