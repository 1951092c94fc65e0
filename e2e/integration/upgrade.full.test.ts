import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { formatOf } from '../../electron/supervisor/base/history/migrate';
import { migrations } from '../../electron/supervisor/base/history/migrations';
import { DATABASE_FILE } from '../../electron/supervisor/base/history/state-database';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { logFolder } from '../../electron/supervisor/base/runtime/log';
import { site } from '../../electron/supervisor/engine/network/testing/network-rig';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { type Agent, asking } from '../testing/agent';
import { Deck } from '../testing/deck';
import { install, releasedBuild } from '../testing/released-version';

let released: string;
let deck: Deck;
/** Attached through the released version's bridge, which runs on through the upgrade. */
let agent: Agent;

beforeAll(async () => {
  released = await releasedBuild();
}, 300_000);
beforeEach(async () => {
  deck = new Deck();
  deck.command = install(released, join(deck.scratch.root, 'installed'));
  await deck.serve();
  agent = await deck.agent();
});
afterEach(() => deck.dispose());

const shell = (action: string, input: object) => agent.call('shell', { action, input });
const poll = (job_id: string) => expect.poll(() => shell('poll', { job_id }));
const until = (name: string) => `until [ -e ${name} ]; do sleep .05; done`;
const create = (name: string) => writeFileSync(join(deck.workspace, name), '');
const hasLog = () => existsSync(logFolder(deck.places));

function storedFormat() {
  const database = new Sqlite(join(deck.places.state, DATABASE_FILE), { readonly: true });
  const format = formatOf(database);
  database.close();
  return format;
}

/** Ends the released supervisor, and puts the current version in the place of its files. */
async function upgrade(signal: NodeJS.Signals) {
  // The released version keeps no log, which tells the two apart.
  expect([storedFormat(), hasLog()]).toEqual([1, false]);
  await deck.stopSupervisor(signal);
  install(installationRoot, join(deck.scratch.root, 'installed'));
}

function expectCurrentVersion() {
  expect([storedFormat(), hasLog()]).toEqual([migrations.length, true]);
}

/** Answers through the command line, whose version matches the supervisor's. */
async function approveNextCard() {
  const card = await waitFor(async () => (await deck.json('approvals'))[0]);
  expect(await deck.cli(['approve', card.id])).toMatchObject({ status: 0 });
}

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'jobs of the released version end with their true status and output (%s)',
  async (signal) => {
    const start = async (command: string) => (await shell('run', { command, async: true })).job_id;
    const running = await start(`echo before; ${until('go')}; echo after; touch ../out; exit 7`);
    const endsMeanwhile = await start(`${until('away')}; echo unseen; touch ended; exit 3`);
    const cancelled = await start(until('never'));
    await poll(running).toMatchObject({ output_bytes: 7 });
    await upgrade(signal);
    create('away');
    await waitFor(() => existsSync(join(deck.workspace, 'ended')));
    await deck.serve();
    expectCurrentVersion();

    await poll(endsMeanwhile).toMatchObject({ status: 'done', exit_code: 3, stdout: 'unseen\n' });
    expect(await shell('cancel', { job_id: cancelled })).toMatchObject({ ending: 'stopped' });
    expect(await shell('poll', { job_id: running })).toMatchObject({ status: 'running' });
    create('go');
    await poll(running).toMatchObject({
      status: 'done',
      exit_code: 7,
      stdout: 'before\nafter\n',
      stderr: expect.stringContaining('Read-only file system'),
      sandbox: { enforcement: 'full' },
    });
  },
);

test('a job keeps the host that the released version granted it, and gains no other', async () => {
  const [granted, other] = [await site('127.0.0.2'), await site('127.0.0.3')];
  const status = "curl -so /dev/null -w '%{http_code} '";
  const fetchBoth = `${status} ${granted.url}; ${status} ${other.url}`;
  const command = `${fetchBoth}; ${until('go')}; ${fetchBoth}; exit 5`;
  const call = shell('run', { command, async: true, ...asking({ network: [granted.host] }) });
  await approveNextCard();
  const { job_id } = await call;
  await poll(job_id).toMatchObject({ output_bytes: 8 });
  await upgrade('SIGTERM');
  await deck.serve();
  expectCurrentVersion();

  create('go');
  await poll(job_id).toMatchObject({ status: 'done', exit_code: 5, stdout: '200 403 200 403 ' });
  expect([granted.requests.length, other.requests.length]).toEqual([2, 0]);
  expect((await deck.json('history'))[0].hosts).toEqual([
    { host: granted.host, allowed: true },
    { host: other.host, allowed: false },
  ]);
});

test("the released bridge starts the new supervisor, and keeps its session's output, cards and mail", async () => {
  const before = await agent.bash('echo before');
  await upgrade('SIGTERM');

  expect(await agent.bash('echo after')).toMatchObject({ output: 'after\n', exit_code: 0 });
  expectCurrentVersion();
  const { execution_id } = before;
  expect((await agent.call('ReadOutput', { execution_id })).text).toContain('before');
  const granted = await site('127.0.0.2');
  const call = agent.bash(`curl -s ${granted.url}`, asking({ network: [granted.host] }));
  await approveNextCard();
  expect(await agent.pollUntil(await call)).toMatchObject({ output: 'site 127.0.0.2\n' });

  const sessions = await deck.json('session', 'list');
  expect(sessions).toHaveLength(1);
  await deck.cli(['send', sessions[0].id, 'a word from the operator']);
  expect((await agent.bash('true')).text).toContain('a word from the operator');
});
