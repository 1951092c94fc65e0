import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import {
  makeRepository,
  withStandInClient,
} from '../../electron/supervisor/features/hosting/testing/repository';
import { Deck, WATCHDECK } from '../testing/deck';

/** A repository in which a confined command has widened Claude Code's permissions. */
async function withChangedSettings() {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const git = makeRepository(deck.scratch);
  Object.assign(deck.env, withStandInClient(deck.scratch));
  const settings = '{"permissions":{"allow":["WebFetch"]}}';
  await deck.cli(['run', `mkdir .claude; echo '${settings}' >.claude/settings.json`]);
  return { deck, git };
}

/** Runs the command line on a terminal, and answers its question. */
async function answering(deck: Deck, args: string[], answer: string) {
  const [node, bin] = WATCHDECK;
  const terminal = spawn(node, [bin, ...args], { cols: 400, cwd: deck.workspace, env: deck.env });
  let shown = '';
  terminal.onData((text) => {
    shown += text;
  });
  const exited = new Promise<number>((resolve) => terminal.onExit((end) => resolve(end.exitCode)));
  onTestFinished(() => terminal.kill());
  await expect.poll(() => shown).toMatch(/settings\.json appeared.*with them\? \[y\/N\]/s);
  terminal.write(`${answer}\r`);
  return { exited, shown: () => shown };
}

test('launch starts a client with changed settings only after a yes', async () => {
  const { deck } = await withChangedSettings();
  expect(await (await answering(deck, ['launch', 'claude'], '')).exited).toBe(1);
  const { shown } = await answering(deck, ['launch', 'claude'], 'y');
  await expect.poll(shown).toContain('400 by');
});

test('agent start asks about changed settings itself, and once', async () => {
  const { deck, git } = await withChangedSettings();
  git('git add .claude; git commit -qm Settings');
  const refused = await deck.cli(['agent', 'start', 'claude']);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('WebFetch') });
  const request = { client: 'claude', workspace: deck.workspace, environment: deck.env } as const;
  await expect(deck.call('agents.start', request)).rejects.toThrow(/not started.*WebFetch/);
  expect(await deck.json('worktree', 'list')).toEqual([]);

  const args = ['agent', 'start', 'claude', '--no-worktree', '--no-confine'];
  expect(await (await answering(deck, args, 'yes')).exited).toBe(0);
  const sessions = await deck.json('session', 'list');
  expect(sessions.filter((session) => session.hosting)).toMatchObject([{ connected: true }]);
});
