import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { asking } from '../testing/agent';
import { ShiftedDeck } from '../testing/shifted-deck';
import { SocketAgent } from '../testing/socket-agent';

const TOKEN = `ghp_${'A1'.repeat(18)}`;
const deck = new ShiftedDeck();
const ids: Record<string, string> = {};
let api: SocketAgent;

const listed = async (...args: string[]) =>
  (await deck.json('history', ...args)).map((execution) => execution.execution_id);

beforeAll(async () => {
  deck.aheadMs = -40 * 24 * 3600_000;
  await deck.serve();
  const shop = await SocketAgent.start(deck, 'shop');
  const old = await shop.bash(String.raw`seq 99999; printf 'x\0\377 ECONNRESET\n'; exit 3`);
  await deck.stopSupervisor();
  deck.aheadMs = 0;
  await deck.serve();
  api = await SocketAgent.start(deck, 'api');
  const granted = api.bash(`echo ${TOKEN}`, { ...asking({ network: true }), description: '=1+1' });
  await deck.call('approvals.approve', { id: (await deck.nextCard()).id });
  Object.assign(ids, { old: old.execution_id, granted: (await granted).execution_id });
  await waitFor(async () => (await deck.call('storage.usage', {})).output_bytes < old.output_bytes);
});
afterAll(() => deck.dispose());

test('history filters, and searches output', async () => {
  expect(await listed('--workspace', api.session.workspace, '--since', '1d')).toEqual([
    ids.granted,
  ]);
  expect(
    await listed(
      '--outcome',
      'failure',
      '--boundary',
      'confined',
      '--until',
      '30d',
      '--search',
      'seq',
    ),
  ).toEqual([ids.old]);
  expect((await deck.cli(['history', '--grep', 'ECONN\\w+'])).stdout).toMatch(
    new RegExp(`^${ids.old} .*\n  100000: x.* ECONNRESET\n$`),
  );
  const refused = await deck.cli(['history', '--since', '2030-02-30']);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('Give an age')]);
});

test('output gives the exact bytes of a compressed spool', async () => {
  const numbers = Array.from({ length: 99_999 }, (_, index) => `${index + 1}\n`).join('');
  const { bytes } = await deck.cli(['output', ids.old]);
  expect(bytes.toString('latin1')).toBe(`${numbers}x\0\xff ECONNRESET\n`);
});

test('export writes the audit trail with secrets masked', async () => {
  const { stdout } = await deck.cli(['export']);
  const records = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(records).toMatchObject([
    {
      command: 'echo [redacted]',
      session_name: 'api',
      requested: { network: true },
      decisions: [{ verdict: 'ask' }, { verdict: 'allow', by: 'operator', scope: 'once' }],
      sandbox: { network: true },
    },
    { execution_id: ids.old, exit_code: 3, decisions: [{ by: 'mode' }] },
  ]);
  expect(await deck.json('export')).toEqual(records);

  const path = join(deck.workspace, 'audit.csv');
  await deck.cli(['export', '--session', api.session.id, '--out', path]);
  const csv = readFileSync(path, 'utf8');
  expect(csv.split('\r\n')).toEqual([
    expect.stringMatching(/^\ufeffcreated_at,.*,command,description,/),
    expect.stringContaining(`"echo [redacted]","'=1+1"`),
    '',
  ]);
  expect(csv + stdout).not.toContain(TOKEN);
  expect(statSync(path).mode & 0o077).toBe(0);
});

test('cleanup is a dry run until it is told yes, and the row then says so', async () => {
  const dry = await deck.cli(['cleanup']);
  expect(dry.stdout).toMatch(/would remove the output of 1 execution.*shop.*Nothing was removed/s);
  expect(await deck.json('cleanup', '--older-than', '0')).toMatchObject({
    dry_run: true,
    executions: 2,
  });
  expect((await deck.cli(['cleanup', '--yes'])).stdout).toMatch(
    /Dry run.*Removed the output of 1 /s,
  );
  expect((await deck.cli(['history'])).stdout).toContain('exit 3, output removed');
  const gone = await deck.cli(['output', ids.old]);
  expect([gone.status, gone.stderr]).toEqual([1, expect.stringContaining('removed by a clean-up')]);
  expect((await deck.cli(['output', ids.granted])).stdout).toBe(`${TOKEN}\n`);
});

test('a damaged database is set aside, and the status and the doctor say where', async () => {
  await deck.stopSupervisor();
  writeFileSync(join(deck.places.state, 'watchdeck.db'), 'garbage');
  await deck.serve();
  const where = join(deck.places.state, 'damaged-');
  const { status } = await deck.call('system.snapshot', {});
  expect(status.alerts.map((alert) => alert.text)).toContainEqual(expect.stringContaining(where));
  expect((await deck.cli(['doctor'])).stdout).toContain(where);
});
