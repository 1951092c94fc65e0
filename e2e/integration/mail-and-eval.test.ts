import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck, isAlive } from '../testing/deck';

async function startDeck() {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  return deck;
}

it('wakes `watchdeck wait` with a message, once, and a timeout is no error', async () => {
  const deck = await startDeck();
  const session = await deck.session();
  const waiting = deck.cli(['wait', '--session', session]);
  await deck.cli(['send', session, 'the build is green']);
  expect(await waiting).toMatchObject({ status: 0, stdout: expect.stringMatching(/is green/) });
  const again = await deck.cli(['wait', '--session', session, '--timeout-ms', '50', '--json']);
  expect(again.status).toBe(0);
  expect(JSON.parse(again.stdout)).toEqual({ timed_out: true, notices: [] });
});

it('keeps unread events through a crash, and leaves no monitor or helper behind', async () => {
  const deck = await startDeck();
  const agent = await deck.agent({ session: await deck.session({ mode: 'full-access' }) });
  const pidPath = join(deck.workspace, 'pid');
  const loop = `(() => { require('fs').writeFileSync('pid', String(process.pid)); for (;;); })()`;
  const looping = agent.call('Eval', { expression: loop }).catch(() => {});
  const helper = await waitFor(() => existsSync(pidPath) && Number(readFileSync(pidPath, 'utf8')));
  const input = { command: 'echo seen; sleep 600', description: 'test' };
  const { execution_id } = await agent.call('Monitor', input);
  await waitFor(async () => (await deck.call('executions.live', {})).at(-1).event_count);

  await deck.stopSupervisor('SIGKILL');
  await looping;
  await waitFor(() => !isAlive(helper));
  await deck.serve();
  const { notices } = await agent.call('Wait');
  expect(notices.filter((notice) => notice.execution_id === execution_id)).toMatchObject([
    { kind: 'events', text: expect.stringContaining('\nseen\n') },
    { kind: 'completion', text: expect.stringContaining('is lost') },
  ]);
  expect((await agent.call('ListExecutions')).executions).toEqual([]);
});

it('confines batch Eval where Watchdeck lies under /tmp, as an AppImage does', async () => {
  const copy = mkdtempSync('/tmp/wd-installed-');
  const deck = new Deck();
  onTestFinished(async () => {
    await deck.dispose();
    rmSync(copy, { recursive: true });
  });
  await deck.serveFromCopy(copy);

  const input = { expression: 'process.argv[1]', mode: 'batch' };
  expect(await (await deck.agent()).call('Eval', input)).toMatchObject({
    value: JSON.stringify(join(copy, 'out', 'eval-batch.cjs')),
    sandbox: { enforcement: 'full' },
  });
});
