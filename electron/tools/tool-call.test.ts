import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_BATCH_CALLS } from '@shared/tools/batch-tool';
import { expect, it } from 'vitest';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { Rig, type RigOptions } from './testing/rig';

const bash = (command: string, input = {}) => ({
  tool: 'Bash',
  input: { command, yield_time_ms: 30_000, ...input },
});

async function setUp(options?: RigOptions) {
  const rig = await Rig.start(options);
  return {
    rig,
    batch: (...calls: object[]) => rig.call('ToolCall', { calls }),
    hasRunLast: () => existsSync(join(rig.scratch.workspace, 'last')),
  };
}

it('runs calls in order as child rows, past a non-zero exit', async () => {
  const { rig, batch } = await setUp();
  const result = await batch(bash('echo one > f; exit 3'), bash('cat f'), {
    tool: 'ListExecutions',
  });
  expect(result.results).toMatchObject([{ exit_code: 3 }, { output: 'one\n' }, { executions: [] }]);
  expect(result.halted).toBeUndefined();
  const { events } = await rig.operator('sessions.transcript', { session_id: rig.sessionId });
  expect(events.map(({ detail, parent_id }) => [detail.kind, parent_id])).toEqual([
    ['batch', undefined],
    ...['execution', 'execution', 'call'].map((kind) => [kind, events[0].id]),
  ]);
});

it.each([
  ['error', bash('rm x')],
  ['error', { tool: 'Bash', input: { comand: 'ls' } }],
  ['yielded', bash('sleep 600', { yield_time_ms: 250 })],
  ['yielded', { tool: 'Monitor', input: { command: 'sleep 600', description: 'test' } }],
])('halts as "%s" at %j, and keeps what went before', async (halted, call) => {
  const { batch, hasRunLast } = await setUp({ config: 'rules: {deny: ["rm *"]}' });
  const result = await batch(bash('echo first'), call, bash('touch last'));
  expect(result).toMatchObject({ halted, isError: false });
  expect(result.results).toMatchObject([{ output: 'first\n' }, { ran: true }, { ran: false }]);
  expect(result.text).toContain('Call 3 was not run');
  expect(hasRunLast()).toBe(false);
});

it('asks for each call on its own, and halts at a card that stays open', async () => {
  const clock = new ManualClock();
  const { rig, batch, hasRunLast } = await setUp({ clock });
  const escalated = { sandbox_permissions: 'require_escalated', justification: 'A test.' };
  const called = batch(bash('echo a', escalated), bash('echo b', escalated), bash('touch last'));
  await rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
  expect((await rig.nextCard()).command).toBe('echo b');
  clock.advance(45_000);
  expect(await called).toMatchObject({ halted: 'awaiting_approval', isError: false });
  expect(hasRunLast()).toBe(false);
});

it("shares one result's room among its calls", async () => {
  const { batch } = await setUp();
  const { text, results } = await batch(...Array(8).fill(bash('seq 100000')));
  expect(Buffer.byteLength(text)).toBeLessThan(40_000);
  for (const { output } of results) expect(output).toMatch(/^1\n2\n.*omitted.*\n100000\n$/s);
});

it('takes from 1 to 32 calls, and does not nest', async () => {
  const { batch } = await setUp();
  const lists = (count: number) => Array(count).fill({ tool: 'ListExecutions' });
  expect((await batch(...lists(MAX_BATCH_CALLS))).results.at(-1).ran).toBe(true);
  for (const calls of [[], lists(MAX_BATCH_CALLS + 1), [{ tool: 'ToolCall' }]]) {
    expect((await batch(...calls)).error.code).toBe('invalid_input');
  }
});

it("knows a tool by each client's name for it", async () => {
  const { batch } = await setUp();
  const prefixes = ['mcp__watchdeck__', 'mcp__watchdeck.', 'watchdeck_', 'mcp_watchdeck_'];
  const { results } = await batch(...prefixes.map((start) => ({ tool: `${start}ListExecutions` })));
  expect(results).toMatchObject(prefixes.map(() => ({ tool: 'ListExecutions', is_error: false })));
  expect((await batch({ tool: 'watchdeck_ToolCall' })).text).toContain('does not nest');
});
