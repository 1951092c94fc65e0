import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { setOperatorQuit } from '../../electron/gateway/quit-marker';
import { ON_AND_OFF } from '../../electron/supervisor/engine/sandbox/testing/world';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';
import { processesRunning, uniqueSleep } from '../testing/processes';

let deck: Deck;

beforeEach(() => {
  deck = new Deck();
});
afterEach(() => deck.dispose());

test('after a crash the command is lost with its output, no orphan lives and the card is void', async () => {
  await deck.serve();
  const agent = await deck.agent();
  const sleep = uniqueSleep();
  const running = agent.bash(`echo once >> count; echo begun; ${sleep}`);
  await expect.poll(async () => (await deck.call('executions.live', {}))[0]?.output_bytes).toBe(6);
  await expect.poll(() => processesRunning(sleep)).toHaveLength(1);
  const waiting = agent.bash('touch never', asking({ network: true }));
  const card = await deck.nextCard();

  await deck.stopSupervisor('SIGKILL');
  expect(await running).toMatchObject({
    isError: true,
    text: expect.stringContaining('not sent again'),
  });
  await waiting;
  await expect.poll(() => processesRunning(sleep)).toEqual([]);

  await deck.serve();
  const [cancelled, lost] = await deck.json('history');
  expect(lost).toMatchObject({
    ending: 'lost',
    outcome: 'unknown',
    output_bytes: 6,
    output_lines: 1,
  });
  expect(lost).not.toHaveProperty('exit_code');
  expect(cancelled).toMatchObject({ ending: 'cancelled' });
  expect((await deck.cli(['output', lost.execution_id])).stdout).toBe('begun\n');
  expect(await deck.cli(['approve', card.id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(card.id),
  });

  const next = await agent.bash('cat count; ls');
  expect(next.output).toBe('once\ncount\n');
  expect(next.notices.map((notice) => notice.execution_id)).toEqual([
    lost.execution_id,
    cancelled.execution_id,
  ]);
});

test('SIGTERM stops running work, tells its caller and ends with status 0', async () => {
  const serve = await deck.serve();
  const agent = await deck.agent();
  const sleep = uniqueSleep();
  const running = agent.bash(sleep);
  await expect.poll(() => processesRunning(sleep)).toHaveLength(1);
  serve.kill('SIGTERM');
  expect(await once(serve, 'exit')).toEqual([0, null]);
  expect(await running).toMatchObject({
    ending: 'stopped',
    diagnostic: 'Watchdeck was shut down.',
  });
  expect(processesRunning(sleep)).toEqual([]);
});

test('killing the serve command leaves no supervisor behind', async () => {
  const serve = await deck.serve();
  const link = await deck.operator();
  const closed = new Promise<void>((resolve) => link.onClose(resolve));
  serve.kill('SIGKILL');
  await expect(closed).resolves.toBeUndefined();
});

test('an error that nothing handles is logged, and commands go on', async () => {
  const fault = join(deck.scratch.root, 'fault.cjs');
  writeFileSync(fault, "process.on('SIGUSR2', () => Promise.reject(new Error('a planted slip')));");
  deck.env.NODE_OPTIONS = `--require ${fault}`;
  const serve = await deck.serve();
  const agent = await deck.agent();
  const { execution_id } = await agent.background('sleep 600');
  process.kill((await deck.call('system.hello', {})).pid, 'SIGUSR2');
  expect(String(await once(serve.stderr, 'data'))).toContain('a planted slip');
  expect(await agent.call('StopExecution', { execution_id })).toMatchObject({ ending: 'stopped' });
});

test('one supervisor owns a state folder', async () => {
  await deck.serve();
  expect(await deck.cli(['serve'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already supervises'),
  });
  expect(await deck.json('ps')).toEqual([]);
});

test('agents that find no supervisor start one between them, without their keys', async () => {
  deck.env.MADE_UP_API_KEY = 'made-up';
  const agents = await Promise.all([1, 2, 3].map(() => deck.agent()));
  const results = await Promise.all(agents.map((agent) => agent.bash('true')));
  expect(results.map((result) => result.exit_code)).toEqual([0, 0, 0]);
  const { pid } = await deck.call('system.hello', {});
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('made-up');
});

test("after the operator's Quit an agent starts nothing, and is told why", async () => {
  await deck.serve();
  const agent = await deck.agent();
  await deck.stopSupervisor();
  setOperatorQuit(deck.places, true);
  expect(await agent.bash('true')).toMatchObject({
    isError: true,
    error: { code: 'operator_quit' },
  });
  await deck.serve();
  expect(await agent.bash('true')).toMatchObject({ exit_code: 0 });
});

test.each(ON_AND_OFF)(
  'a command finds what the shell profile adds, and no secret or Electron variable (landlock: %s)',
  async (landlock) => {
    deck.configure(`landlock: ${landlock}`);
    const { home } = deck.scratch;
    writeFileSync(join(home, 'own-tool'), '#!/bin/sh\necho found\n', { mode: 0o755 });
    writeFileSync(
      join(home, '.bash_profile'),
      'echo Welcome; export PATH=$PATH:$HOME OTHER_TOKEN=made-up\n',
    );
    deck.env.MADE_UP_API_KEY = 'made-up';
    await deck.serve();
    const { output, sandbox } = await (await deck.agent()).bash('own-tool; env');
    expect(sandbox.enforcement).toBe('full');
    expect(output).toMatch(/^found\n/);
    expect(output).not.toMatch(/ELECTRON_|made-up/);
    expect(await deck.json('session', 'list')).toMatchObject([
      { withheld: ['MADE_UP_API_KEY', 'OTHER_TOKEN'] },
    ]);
  },
);
