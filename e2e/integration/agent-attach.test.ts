import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import {
  makeRepository,
  withStandInClient,
} from '../../electron/supervisor/features/hosting/testing/repository';
import { Deck, WATCHDECK } from '../testing/deck';

test('the command line starts an agent, attaches to it, leaves it running, and removes its worktree', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  makeRepository(deck.scratch);
  Object.assign(deck.env, withStandInClient(deck.scratch));
  const { session_id, workspace } = await deck.json('agent', 'start', 'claude', '--no-confine');
  expect(await deck.json('worktree', 'list')).toMatchObject([{ session_id, path: workspace }]);
  expect((await deck.cli(['agent', 'attach', session_id])).stderr).toContain('needs a terminal');

  const [node, bin] = WATCHDECK;
  const size = { cols: 91, rows: 23 };
  const terminal = spawn(node, [bin, 'agent', 'attach', session_id], { ...size, env: deck.env });
  let shown = '';
  terminal.onData((text) => {
    shown += text;
  });
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  await expect.poll(() => shown).toContain('91 by 23');
  terminal.resize(60, 20);
  await expect.poll(() => shown).toContain('60 by 20');
  terminal.write('typed here');
  await expect.poll(() => shown).toContain('typed here');
  terminal.write('\r');
  await expect.poll(() => readFileSync(join(workspace, 'prompts'), 'utf8')).toBe('typed here\n');
  terminal.write('\u001d');
  expect(await exited).toMatchObject({ exitCode: 0 });
  expect(await deck.json('session', 'list')).toMatchObject([{ hosting: { state: 'running' } }]);

  await deck.json('agent', 'stop', session_id);
  const refused = await deck.cli(['worktree', 'remove', session_id]);
  expect(refused).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Not tracked:\n  prompts'),
  });
  expect(await deck.json('worktree', 'remove', session_id, '--yes')).toMatchObject({
    removed: true,
  });
  expect(await deck.json('worktree', 'list')).toEqual([]);
});
