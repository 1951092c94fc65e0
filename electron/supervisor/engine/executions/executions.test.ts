import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { waitFor } from '../../testing/wait-for';

const YIELD = { yield_time_ms: 250 };
const UNTIL_GO = 'until [ -e go ]; do sleep .02; done';

const go = (rig: Rig) => writeFileSync(join(rig.scratch.workspace, 'go'), '');

test('past max_running, executions queue and start in order', async () => {
  const rig = await Rig.start({ config: 'max_running: 1' });
  await rig.bash(UNTIL_GO, YIELD);
  const queued = [];
  for (const word of ['a', 'b', 'c']) queued.push(await rig.bash(`echo ${word} >> order`, YIELD));
  expect(queued.map((result) => result.state)).toEqual(['queued', 'queued', 'queued']);
  const withdrawn = await rig.call('StopExecution', { execution_id: queued[1].execution_id });
  expect(withdrawn).toMatchObject({ ending: 'cancelled' });
  go(rig);
  await rig.finished(queued[2].execution_id);
  expect(readFileSync(join(rig.scratch.workspace, 'order'), 'utf8')).toBe('a\nc\n');
});

test('a session runs 64 at once by default, and queues the next', async () => {
  const rig = await Rig.start();
  const results = await Promise.all(Array.from({ length: 65 }, () => rig.bash('sleep 600', YIELD)));
  expect(results.map((result) => result.state)).toEqual([...Array(64).fill('running'), 'queued']);
  const stopped = await rig.operator('executions.stopAll', {});
  expect(stopped.filter((execution) => execution.ending === 'cancelled')).toHaveLength(1);
});

test("an agent cannot see or control another's execution, and the operator sees all", async () => {
  const rig = await Rig.start();
  const { execution_id } = await rig.bash('sleep 600', YIELD);
  const child = { owner: '/root/tests' };
  expect(await rig.call('ListExecutions', {}, child)).toMatchObject({ executions: [] });
  for (const tool of ['WriteStdin', 'StopExecution']) {
    expect(await rig.call(tool, { execution_id }, child)).toMatchObject({
      error: { code: 'unknown_execution' },
    });
  }
  expect(await rig.call('ListExecutions')).toMatchObject({
    executions: [{ execution_id, state: 'running' }],
  });
  expect(await rig.operator('executions.live', {})).toMatchObject([{ execution_id }]);
});

test('cancelling a call stops foreground work, and leaves yielded work running', async () => {
  const rig = await Rig.start();
  const yielded = await rig.bash('sleep 600', YIELD);
  const cancellation = new AbortController();
  const { signal } = cancellation;
  const poll = rig.call(
    'WriteStdin',
    { execution_id: yielded.execution_id, yield_time_ms: 30_000 },
    { signal },
  );
  const call = rig.call('Bash', { command: 'sleep 601', yield_time_ms: 30_000 }, { signal });
  const foreground = await waitFor(() => {
    const live = rig.supervisor.executions.allLive()[1];
    return live?.record.started_at === undefined ? undefined : live;
  });
  cancellation.abort();
  await Promise.all([poll, call]);
  expect(await foreground.finished).toMatchObject({ ending: 'stopped' });
  expect(await rig.call('ListExecutions')).toMatchObject({
    executions: [{ execution_id: yielded.execution_id }],
    notices: [],
  });
});

test('a pause queues new commands, and lasts through a restart', async () => {
  const rig = await Rig.start();
  await rig.operator('system.pause', { paused: true });
  await rig.restart();
  const { execution_id, state } = await rig.bash('true', YIELD);
  expect(state).toBe('queued');
  await rig.operator('system.pause', { paused: false });
  expect(await rig.finished(execution_id)).toMatchObject({ exit_code: 0 });
});

test('tightening judges queued work again, and lists what runs with the older authority', async () => {
  const rig = await Rig.start({ config: 'max_running: 1\nmode: full-access' });
  const running = await rig.bash(UNTIL_GO, YIELD);
  const queued = await rig.bash('touch made', YIELD);
  const session_id = rig.sessionId;
  const { older_authority } = await rig.operator('sessions.update', { session_id, mode: 'ask' });
  expect(older_authority).toMatchObject([{ execution_id: running.execution_id }]);
  expect(await rig.nextCard()).toMatchObject({ execution_id: queued.execution_id });

  await rig.operator('sessions.update', { session_id, mode: 'edits', tier: 'read-only' });
  expect(await rig.operator('approvals.list', {})).toEqual([]);
  go(rig);
  expect(await rig.finished(queued.execution_id)).toMatchObject({
    exit_code: 1,
    sandbox: { tier: 'read-only' },
  });
});

test('a notice that was never acknowledged comes again', async () => {
  const rig = await Rig.start();
  const { execution_id } = await rig.bash(`${UNTIL_GO}; echo built`, YIELD);
  go(rig);
  await rig.finished(execution_id);
  const unheard = await rig.client.request('agent.call', { tool: 'ListExecutions' });
  expect(unheard.text).toContain('built');
  expect((await rig.call('ListExecutions')).notices).toEqual([]);
  await rig.restart();
  expect((await rig.call('ListExecutions')).notices).toEqual(unheard.facts.notices);
  expect((await rig.call('ListExecutions')).notices).toEqual([]);
});
