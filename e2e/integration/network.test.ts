import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { rerunAsOrdinaryUser } from '../../build/testing/ordinary-user';
import { site } from '../../electron/supervisor/engine/network/testing/network-rig';
import { sessionSite } from '../../electron/supervisor/engine/network/testing/sites';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { Deck } from '../testing/deck';

let deck: Deck;
beforeAll(async () => {
  deck = await Deck.start();
});
afterAll(() => deck.dispose());

test('host cards are turned on, answered and turned off from the command line', async () => {
  const [wanted, neighbour] = [await site('127.0.0.2'), await site('127.0.0.3')];
  expect(await deck.json('host-cards', 'on')).toEqual({ workspace: deck.workspace, enabled: true });
  const agent = await deck.agent();
  const status = "curl -so /dev/null -w '%{http_code} '";
  const anonymous = `${status} -x 127.0.0.1:808 ${wanted.url}`;
  const call = agent.bash(`${status} ${wanted.url}; ${status} ${neighbour.url}; ${anonymous}`);
  await deck.cli(['approve', (await deck.nextCard()).id]);
  await deck.cli(['deny', (await deck.nextCard()).id]);

  const result = await agent.pollUntil(await call);
  expect(result.output).toBe('200 403 407 ');
  expect(result.text).toContain(`${neighbour.host} was refused`);
  expect((await deck.json('history'))[0].hosts).toEqual([
    { host: wanted.host, allowed: true },
    { host: neighbour.host, allowed: false },
  ]);
  await deck.cli(['host-cards', 'off']);
  expect(await deck.json('host-cards')).toEqual([]);
  const missing = await deck.cli(['host-cards', 'on', '--workspace', 'nowhere']);
  expect(missing).toMatchObject({ status: 1, stderr: expect.stringContaining('nowhere') });
});

test('a port is listed, published and closed from the command line', async () => {
  const session = await deck.session();
  const agent = await deck.agent({ session });
  await agent.pollUntil(
    await agent.background(sessionSite('inside')),
    ({ output }) => output !== '',
  );
  expect((await deck.cli(['ports'])).stdout).toMatch(new RegExp(`${session} +3000 +listening`));
  const url = (await deck.cli(['ports', 'publish', session, '3000'])).stdout.trim();
  expect(await (await fetch(url)).text()).toBe('inside');
  await deck.cli(['ports', 'close', session, '3000']);
  await expect(fetch(url)).rejects.toThrow();
  expect((await deck.cli(['ports', 'publish', session, '70000'])).stderr).toContain('65535');
});

test('rehearse prints the changes as text, also for a workspace under /tmp', async () => {
  const { workspace, remove } = createScratch(tmpdir());
  onTestFinished(remove);
  mkdirSync(join(workspace, 'src'));
  writeFileSync(join(workspace, 'src', 'a'), 'one\n');
  const agent = await deck.agent({ session: await deck.session({ workspace, mode: 'ask' }) });
  const call = agent.bash("rm -rf src && printf '\\e[2J\\n' > $'N\\eW' && echo done");
  const { id } = await deck.nextCard();

  const lines = (await deck.cli(['rehearse', id])).stdout.trimEnd().split('\n');
  expect(lines).toEqual([
    expect.stringContaining('exit 0'),
    'Files: 1 file deleted, 1 created',
    '  deleted  src/a',
    '    | -one',
    '  created  N\\u{1b}W',
    '    | +\\u{1b}[2J',
    'Hosts tried: none',
    'Output:',
    '    | done',
    expect.stringContaining('evidence and no guarantee'),
  ]);
  expect(readdirSync(workspace, { recursive: true })).toEqual(['src', 'src/a']);
  await deck.cli(['deny', id]);
  expect((await call).ending).toBe('denied');
  expect((await deck.cli(['rehearse', id])).stderr).toContain('no open card');
});

test('the proxy, ports and rehearsals work for an ordinary user', {
  timeout: 300_000,
}, async () => {
  const files = ['engine/network/ports.test.ts', 'features/rehearsal/rehearsals.test.ts'];
  const tally = await rerunAsOrdinaryUser(files.map((file) => `electron/supervisor/${file}`));
  expect(tally.failed).toBe(0);
  expect(tally.passed).toBeGreaterThan(files.length);
});
