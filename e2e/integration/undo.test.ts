import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readTree, writeFiles } from '../../electron/supervisor/features/changes/testing/tree';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';
import { SocketAgent } from '../testing/socket-agent';
import { UndoModel } from '../testing/undo-model';

async function start() {
  const deck = await Deck.start('checkpoints: {wait_seconds: 50}');
  onTestFinished(() => deck.dispose());
  return deck;
}

test('each undo gives back the exact bytes and touches nothing else', async () => {
  const model = new UndoModel(await start());
  await model.run(1, 100, 40);
  expect(model.undos).toBeGreaterThan(15);
}, 120_000);

test('the command line shows changes, and undoes them only when told to', async () => {
  const deck = await start();
  const agent = await SocketAgent.start(deck, 'shop');
  const { workspace } = agent.session;
  writeFiles(workspace, { notes: 'mine\n', other: 'other\n' });
  const { execution_id: id } = await agent.bash('rm notes other');
  expect(await deck.json('changes', id)).toMatchObject([
    { kind: 'deleted', path: 'notes', diff: '-mine' },
    { path: 'other' },
  ]);
  expect((await deck.cli(['undo', id])).stdout).toMatch(/restore +notes\n.*Add --yes/s);
  expect(readdirSync(workspace)).toEqual([]);
  const { undo_id } = await deck.json('undo', id, '--path', 'notes', '--yes');
  expect(readdirSync(workspace)).toEqual(['notes']);
  expect(readFileSync(join(workspace, 'notes'), 'utf8')).toBe('mine\n');
  const history = await deck.json('history', '--workspace', workspace, '--path', 'notes');
  expect(history.map(({ action }) => action.id)).toEqual([undo_id, id]);
  expect(await deck.cli(['changes', 'nothing'])).toMatchObject({
    stderr: expect.stringContaining('No changes are recorded under nothing'),
  });
});

test('an undo that a kill cuts short is completed at the next start', async () => {
  const deck = await start();
  const agent = await SocketAgent.start(deck, 'shop');
  const { workspace } = agent.session;
  const names = Array.from({ length: 3000 }, (_, index) => `notes/${index}`);
  writeFiles(workspace, Object.fromEntries(names.map((name) => [name, name])));
  const before = readTree(workspace);
  const { execution_id: id } = await agent.bash('rm -r notes');
  const { fingerprint } = await deck.call('changes.plan_undo', { id });
  const { pid } = await deck.call('system.hello', {});
  const undoing = deck.call('changes.undo', { id, fingerprint }).catch(() => 'cut short');
  while (!existsSync(join(workspace, 'notes/0'))) await new Promise(setImmediate);
  process.kill(pid, 'SIGKILL');
  expect(await undoing).toBe('cut short');
  expect(readdirSync(join(workspace, 'notes')).length).toBeLessThan(names.length);
  await deck.serve();
  await waitFor(async () => (await deck.history(agent.session.id))[0].undos);
  expect(readTree(workspace)).toEqual(before);
});

test("a file with the name of Electron's archives is recorded and restored as a file", async () => {
  const deck = await start();
  const agent = await SocketAgent.start(deck, 'shop');
  await agent.bash('echo first > app.asar');
  const { execution_id: id, changes } = await agent.bash('echo second > app.asar');
  expect(changes).toEqual({ created: 0, changed: 1, deleted: 0 });
  const { fingerprint } = await deck.call('changes.plan_undo', { id });
  await deck.call('changes.undo', { id, fingerprint });
  expect((await agent.bash('cat app.asar')).output).toBe('first\n');
});
