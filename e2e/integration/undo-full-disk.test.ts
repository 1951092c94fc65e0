import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../electron/supervisor/features/changes/testing/tree';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import type { Deck } from '../testing/deck';
import { SocketAgent } from '../testing/socket-agent';
import { fillDisk, TinyDiskDeck } from '../testing/tiny-disk';

async function start(folderOf: (deck: Deck) => string) {
  const deck = new TinyDiskDeck();
  onTestFinished(() => deck.dispose());
  deck.tinyFolder = folderOf(deck);
  deck.configure('{disk_reserve_bytes: 1 MiB, checkpoints: {wait_seconds: 50}}');
  await deck.serve();
  const { pid } = await deck.call('system.hello', {});
  return {
    deck,
    agent: await SocketAgent.start(deck, 'shop'),
    /** The tiny disk as the supervisor sees it. */
    disk: `/proc/${pid}/root${deck.tinyFolder}`,
    alerts: async () =>
      (await deck.call('system.snapshot', {})).status.alerts.map(({ text }) => text).join('\n'),
    async undo(id: string) {
      const { fingerprint } = await deck.call('changes.plan_undo', { id });
      return deck.call('changes.undo', { id, fingerprint });
    },
  };
}

const storeFolder = (deck: Deck) => join(deck.places.state, 'checkpoints');

test("with no byte left for the store, commands run, and their session's changes say what is unknown", async () => {
  const { deck, agent, disk, alerts, undo } = await start(storeFolder);
  const { workspace, id: session } = agent.session;
  writeFiles(workspace, { a: 'a', b: 'b', c: 'c' });
  const earlier = await agent.bash('rm a');
  const running = agent.bash('rm b; until [ -e go ]; do sleep 0.02; done');
  await waitFor(() => !existsSync(join(workspace, 'b')));
  fillDisk(disk);
  writeFiles(workspace, { go: '' });
  const unrecorded = [await running, await agent.bash('rm c')];
  const elsewhere = await SocketAgent.start(deck, 'blog');
  for (const result of [...unrecorded, await elsewhere.bash('touch d')]) {
    expect([result.exit_code, result.changes]).toEqual([0, undefined]);
    expect((await deck.cli(['changes', result.execution_id])).stderr).toMatch(
      /no checkpoint.*full/,
    );
  }
  expect(await alerts()).toMatch(/run with no checkpoint.*disk is full/);
  const limitsOf = async (id: string) => (await deck.call('changes.get', { id })).limits;
  const unknown = unrecorded.map(({ execution_id }) =>
    expect.stringContaining(`${execution_id} has no checkpoint`),
  );
  expect(await limitsOf(session)).toEqual(unknown);
  expect((await deck.call('changes.get', { id: elsewhere.session.id })).missing).toContain('full');
  await expect(undo(earlier.execution_id)).rejects.toThrow('full');

  rmSync(join(disk, 'filler'));
  expect((await agent.bash('touch e')).changes).toEqual({ created: 1, changed: 0, deleted: 0 });
  expect(await alerts()).not.toContain(workspace);
  expect(await limitsOf(session)).toEqual(unknown);
  await undo(earlier.execution_id);
  expect(readdirSync(workspace)).toEqual(['a', 'e', 'go']);
});

test('a store that could not be made on a full disk is made once there is room', async () => {
  const { agent, disk, alerts } = await start(storeFolder);
  fillDisk(disk);
  const first = await agent.bash('touch a');
  expect([first.exit_code, first.changes]).toEqual([0, undefined]);
  expect(await alerts()).toContain('run with no checkpoint');
  rmSync(join(disk, 'filler'));
  expect((await agent.bash('touch b')).changes).toMatchObject({ created: 1 });
});

test("an undo on the workspace's full disk leaves each file whole, and works later", async () => {
  const { agent, disk, undo } = await start((deck) => join(deck.scratch.home, 'code/shop'));
  const notes = 'mine\n'.repeat(10_000);
  writeFiles(disk, { notes });
  const { execution_id } = await agent.bash('echo short > notes');
  fillDisk(disk);
  expect((await undo(execution_id)).steps).toMatchObject([
    { effect: 'conflict', note: expect.stringContaining('ENOSPC') },
  ]);
  expect(readdirSync(disk)).toEqual(['filler', 'notes']);
  expect(readFileSync(join(disk, 'notes'), 'utf8')).toBe('short\n');
  rmSync(join(disk, 'filler'));
  await undo(execution_id);
  expect(readFileSync(join(disk, 'notes'), 'utf8')).toBe(notes);
});
