import { type ChildProcess, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual as isSame } from 'node:util';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { formatOf } from '../../electron/supervisor/base/history/migrate';
import { DATABASE_FILE } from '../../electron/supervisor/base/history/state-database';
import { faultsOf, inspectCopy } from '../../electron/supervisor/base/history/testing/inspection';
import { readTree, writeFiles } from '../../electron/supervisor/features/changes/testing/tree';
import { stateContents } from '../fixtures/state-contents';
import { KILLS_PER_PHASE, seeded, survivors, until } from '../testing/kill-moments';
import { ShiftedDeck } from '../testing/shifted-deck';
import { SocketAgent } from '../testing/socket-agent';

const ROUNDS = Array.from({ length: KILLS_PER_PHASE }, (_, round) => round);
const FIRST_FORMAT = join(__dirname, '..', 'fixtures', 'format-1');
const NOTES = Array.from({ length: 300 }, (_, index) => `notes/${index}`);

/** What the kills met, which shows that they do not all fall before or after the work. */
const counts: Record<string, number> = {};
afterAll(() => console.log(counts));

function count(what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}

function newDeck(): ShiftedDeck {
  const deck = new ShiftedDeck();
  onTestFinished(() => deck.dispose());
  return deck;
}

async function startWithNotes() {
  const deck = newDeck();
  // On a busy disk, the command would go ahead with no checkpoint.
  deck.configure('checkpoints: {wait_seconds: 50}');
  const supervisor = await deck.serve();
  const agent = await SocketAgent.start(deck, 'shop');
  const { workspace } = agent.session;
  writeFiles(workspace, Object.fromEntries(NOTES.map((name) => [name, name])));
  // Commands signal through this folder, which checkpoints leave out.
  mkdirSync(join(workspace, 'node_modules'));
  return { deck, supervisor, agent, workspace, before: readTree(workspace) };
}

async function killAfter(delayMs: number, supervisor: ChildProcess, deck: ShiftedDeck) {
  await sleep(delayMs);
  supervisor.kill('SIGKILL');
  await once(supervisor, 'close');
  await expect.poll(() => survivors(deck)).toEqual([]);
  expect(faultsOf(deck.places.state)).toEqual([]);
}

async function undo(deck: ShiftedDeck, id: string) {
  const request = { id, include_doubtful: true };
  const { fingerprint } = await deck.call('changes.plan_undo', request);
  return deck.call('changes.undo', { ...request, fingerprint });
}

describe.each(ROUNDS)('kill %i', (round) => {
  test('during a checkpoint leaves a true one, which can be undone', async () => {
    const { deck, supervisor, agent, workspace, before } = await startWithNotes();
    const command = `for note in notes/*; do echo more >>$note; done; rm notes/1*; touch node_modules/done`;
    agent.bash(command).catch(() => {});
    // The first capture comes before the command, and the record of its changes after it.
    const isAfter = round % 2 === 1;
    const store = join(deck.places.state, 'checkpoints');
    await until(() => existsSync(isAfter ? join(workspace, 'node_modules/done') : store));
    await killAfter(seeded(round, 'checkpoint') * (isAfter ? 60 : 150), supervisor, deck);
    const after = readTree(workspace);

    await deck.serve();
    const [{ execution_id: id }] = await deck.history(agent.session.id);
    const { missing, counts: recorded } = await deck.call('changes.get', { id, diffs: false });
    const deleted = NOTES.filter((name) => !after[name]).length;
    const changed = NOTES.filter((name) => !isSame(after[name], before[name])).length - deleted;
    if (isSame(after, before)) {
      count('checkpoint: before the command wrote');
      expect(recorded).toEqual({ created: 0, changed: 0, deleted: 0 });
      return;
    }
    count('checkpoint: after the command wrote');
    expect([missing, recorded]).toEqual([undefined, { created: 0, changed, deleted }]);
    await undo(deck, id);
    expect(readTree(workspace)).toEqual(before);
  });

  test('during an undo leaves it whole at the next start, or not begun', async () => {
    const { deck, supervisor, agent, workspace, before } = await startWithNotes();
    const { execution_id: id } = await agent.bash('rm -r notes');
    const { fingerprint } = await deck.call('changes.plan_undo', { id });
    deck.call('changes.undo', { id, fingerprint }).catch(() => {});
    const notes = join(workspace, 'notes');
    // An undo plans and journals before it writes.
    if (round % 2 === 0) await until(() => existsSync(notes));
    await killAfter(seeded(round, 'undo') * 40, supervisor, deck);
    const hadBegun = existsSync(notes);
    const stage = isSame(readTree(workspace), before) ? 'after its end' : 'as it wrote';
    count(`undo: ${hadBegun ? stage : 'before it wrote'}`);

    await deck.serve();
    // Where it had been journaled, the restart does it, and may overtake this one.
    if (!hadBegun) await undo(deck, id).catch(() => {});
    await expect.poll(() => readTree(workspace)).toEqual(before);
  });

  test('during a migration loses nothing, and leaves a backup', async () => {
    const deck = newDeck();
    const backups = join(deck.places.state, 'backups');
    cpSync(join(FIRST_FORMAT, 'state'), deck.places.state, { recursive: true });
    const supervisor = deck.spawn(['serve']);
    supervisor.stdout.resume();
    await until(() => existsSync(backups));
    await killAfter(seeded(round, 'migration') * 25, supervisor, deck);
    const format = inspectCopy(deck.places.state, formatOf);
    const stage = existsSync(join(backups, 'format-1.db')) ? 'after its backup' : 'in its backup';
    count(`migration: ${format === 1 ? stage : 'after its end'}`);

    await deck.serve();
    const expected = JSON.parse(readFileSync(join(FIRST_FORMAT, 'contents.json'), 'utf8'));
    expect(await stateContents(deck)).toMatchObject(expected);
    expect(readdirSync(backups).filter((name) => !name.startsWith('format-1'))).toEqual([]);
    cpSync(join(backups, 'format-1.db'), join(deck.workspace, DATABASE_FILE));
    expect([inspectCopy(deck.workspace, formatOf), faultsOf(deck.workspace)]).toEqual([1, []]);
  });

  test("during a write of git's configuration leaves the old text or the new", async () => {
    const deck = newDeck();
    const supervisor = await deck.serve();
    const agent = await SocketAgent.start(deck, 'shop');
    const { workspace } = agent.session;
    const git = (...args: string[]) => execFileSync('git', args, { cwd: workspace, env: deck.env });
    git('init', '--quiet');
    git('config', 'user.name', 'n');
    const read = (name: string) => readFileSync(join(workspace, name), 'utf8');
    const first = read('.git/config');
    // Long and short values take turns, so that the file both grows and shrinks.
    const nameAt = (turn: number) => 'n'.repeat(1 + turn + (turn % 2) * 9000);
    const turns = Array.from({ length: 8 }, (_, index) => index + 1);
    const writes = turns.map((turn) => `git config user.name ${nameAt(turn)} && printf . >>done`);
    writeFiles(workspace, { done: '' });
    agent.bash(writes.join(' && ')).catch(() => {});
    await deck.call('approvals.approve', { id: (await deck.nextCard()).id });
    const records = join(deck.places.state, 'git-writes');
    const isWriting = () => readdirSync(records).length > 0;
    const written = () => read('done').length;
    await until(() => written() > round % 2 && (isWriting() || written() > 5));
    await killAfter(seeded(round, 'git') * 4, supervisor, deck);
    count(`git: ${isWriting() ? 'in a write' : 'between writes'}`);

    await deck.serve();
    const textAfter = (turn: number) => first.replace('name = n', `name = ${nameAt(turn)}`);
    expect([textAfter(written()), textAfter(written() + 1)]).toContain(read('.git/config'));
    expect(isWriting()).toBe(false);
  });
});
