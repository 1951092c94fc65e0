import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_OUTPUT_LIMIT_BYTES, MIB } from '@shared/limits';
import { expect, onTestFinished, test } from 'vitest';
import { faultsOf } from '../../electron/supervisor/base/history/testing/inspection';
import { asking, type Result } from '../testing/agent';
import { Deck } from '../testing/deck';
import { processesRunning, uniqueSleep } from '../testing/processes';
import { SocketAgent } from '../testing/socket-agent';
import { fillDisk, TinyDiskDeck } from '../testing/tiny-disk';

const FLOOD = 'yes | head -c 500M';

async function serve(deck: Deck, config = '') {
  onTestFinished(() => deck.dispose());
  deck.configure(config);
  await deck.serve();
  const { pid } = await deck.call('system.hello', {});
  // The state folder as the supervisor sees it.
  const state = `/proc/${pid}/root${deck.places.state}`;
  const alert = async (id: string) =>
    (await deck.call('system.snapshot', {})).status.alerts.find((raised) => raised.id === id);
  return { deck, state, alert, agent: await SocketAgent.start(deck, 'bystander') };
}

async function untilFinished(agent: SocketAgent, first: Result) {
  let result = first;
  while (result.state !== 'finished' && !result.isError) {
    result = await agent.call('WriteStdin', { execution_id: first.execution_id });
  }
  return result;
}

/** Two commands to stop and a card to answer, for when things are at their worst. */
async function openWork(deck: Deck, agent: SocketAgent) {
  const sleep = uniqueSleep();
  const sleepers = [await agent.background(sleep), await agent.background(sleep)];
  await expect.poll(() => processesRunning(sleep)).toHaveLength(2);
  const asked = agent.ask('true', asking({ network: true }));
  const card = await deck.nextCard();
  return async () => {
    const [first, second] = sleepers.map(({ execution_id }) => ({ execution_id }));
    expect(await deck.call('executions.stop', first)).toMatchObject({ ending: 'stopped' });
    expect(await agent.call('StopExecution', second)).toMatchObject({ ending: 'stopped' });
    expect(processesRunning(sleep)).toEqual([]);
    await deck.call('approvals.approve', { id: card.id });
    return untilFinished(agent, await asked);
  };
}

async function floodTenSessions(deck: Deck) {
  const names = Array.from({ length: 10 }, (_, index) => `flood-${index}`);
  const agents = await Promise.all(names.map((name) => SocketAgent.start(deck, name)));
  return {
    results: Promise.all(
      agents.map(async (agent) => untilFinished(agent, await agent.bash(FLOOD))),
    ),
  };
}

test('ten floods at once each stop at the cap, while Stop and cards answer', async () => {
  const { deck, state, agent } = await serve(new Deck());
  const settleWork = await openWork(deck, agent);
  const flood = await floodTenSessions(deck);
  expect(await settleWork()).toMatchObject({ ending: 'exited' });
  for (const result of await flood.results) {
    expect(result).toMatchObject({
      ending: 'output_limit',
      output_bytes: DEFAULT_OUTPUT_LIMIT_BYTES,
    });
    expect(result.text).toContain('the rest was not kept');
  }
  expect(faultsOf(state)).toEqual([]);
}, 180_000);

test('on a tiny disk they stop before it is full, after a warning, and clean-up mends it', async () => {
  const { deck, state, agent, alert } = await serve(
    new TinyDiskDeck(),
    `disk_reserve_bytes: ${8 * MIB}`,
  );
  expect(await alert('disk-space')).toMatchObject({ severity: 'warning' });
  const settleWork = await openWork(deck, agent);
  for (const result of await (await floodTenSessions(deck)).results) {
    expect(result.ending).toBe('output_limit');
    expect(result.text).toContain('The disk is full');
    const { execution_id, output_bytes } = result;
    expect((await deck.call('output.preview', { execution_id })).retained_bytes).toBe(output_bytes);
  }
  expect(await alert('disk-space')).toMatchObject({ severity: 'error' });
  expect(await settleWork()).toMatchObject({ ending: 'exited' });
  expect(await alert('history-unwritable')).toBeUndefined();
  expect(faultsOf(state)).toEqual([]);

  await deck.call('storage.cleanup', { finished_before: Date.now() + 1, dry_run: false });
  expect(await agent.bash('echo again')).toMatchObject({ ending: 'exited', output: 'again\n' });
});

test('where another program fills the disk, the last decisions are still written', async () => {
  const { deck, state, agent } = await serve(new TinyDiskDeck(), `disk_reserve_bytes: ${8 * MIB}`);
  const settleWork = await openWork(deck, agent);
  fillDisk(state);
  expect(await settleWork()).toMatchObject({ ending: 'exited' });
  expect(await agent.bash('echo lost?')).toMatchObject({ ending: 'output_limit' });
  expect(faultsOf(state)).toEqual([]);
});

test('with no byte left, Stop and cards answer, nothing runs unrecorded, and endings are kept', async () => {
  const { deck, state, agent, alert } = await serve(
    new TinyDiskDeck(),
    `disk_reserve_bytes: ${8 * MIB}`,
  );
  const settleWork = await openWork(deck, agent);
  fillDisk(state);
  await agent.bash('true # makes Watchdeck give up its ballast');
  fillDisk(state);
  const approved = await settleWork();
  expect(approved.ending).toBe('launch_failed');
  expect(approved.text).toMatch(/could not be recorded.*disk is full/);
  const refused = await agent.as('/root/newcomer').bash('true');
  expect([refused.isError, refused.text]).toEqual([true, expect.stringContaining('disk is full')]);
  expect(await alert('history-unwritable')).toBeDefined();
  expect(faultsOf(state)).toEqual([]);

  rmSync(join(state, 'filler'));
  const stored = async () => (await deck.call('history.list', { ending: 'stopped' })).executions;
  await expect.poll(stored).toHaveLength(2);
  expect(await agent.bash('echo again')).toMatchObject({ output: 'again\n' });
  expect(await alert('history-unwritable')).toBeUndefined();
});
