import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';

const NETWORK = asking({ network: true });

let deck: Deck;

beforeAll(async () => {
  deck = await Deck.start();
});
afterAll(() => deck.dispose());

const read = (name: string) => readFileSync(join(deck.workspace, name), 'utf8');
const finished = (execution_id: string) =>
  expect
    .poll(async () => (await deck.call('executions.get', { execution_id })).execution.state)
    .toBe('finished');

test('a slow answer gives awaiting_approval, and retries share one card and one run', async () => {
  const agent = await deck.agent({ budgetMs: 300 });
  const request = () => agent.bash('echo x >> count', NETWORK);
  const first = await request();
  expect(first).toMatchObject({ state: 'awaiting_approval', isError: false });
  expect(first.text).toContain('no denial');
  const { execution_id } = first;
  expect(await request()).toMatchObject({ state: 'awaiting_approval', execution_id });

  const cards = await deck.json('approvals');
  expect(cards).toMatchObject([{ execution_id, command: 'echo x >> count' }]);
  expect((await deck.cli(['approve', cards[0].id])).status).toBe(0);
  await finished(execution_id);
  expect(await request()).toMatchObject({ execution_id, exit_code: 0, sandbox: { network: true } });
  expect(read('count')).toBe('x\n');

  const again = await request();
  expect(again.execution_id).not.toBe(execution_id);
  expect(again.state).toBe('awaiting_approval');
  await agent.call('StopExecution', { execution_id: again.execution_id });
  expect(await deck.json('approvals')).toEqual([]);
});

test('a cancelled call leaves its card open, and the result comes as a notice', async () => {
  const agent = await deck.agent();
  const cancellation = new AbortController();
  const input = { command: 'echo y >> later', ...NETWORK };
  const call = agent.call('Bash', input, cancellation.signal);
  const { id, execution_id } = await deck.nextCard();
  cancellation.abort();
  await expect(call).rejects.toThrow();
  await expect.poll(async () => (await deck.json('ps'))[0].yielded).toBe(true);

  await deck.call('approvals.approve', { id });
  await finished(execution_id);
  const { notices } = await agent.call('ListExecutions');
  expect(notices).toMatchObject([{ kind: 'completion', execution_id }]);
  expect(read('later')).toBe('y\n');
  expect((await agent.call('ListExecutions')).notices).toEqual([]);
});

test('a denial runs nothing, and its note reaches the agent', async () => {
  const agent = await deck.agent();
  const call = agent.bash('touch denied', NETWORK);
  await deck.cli(['deny', (await deck.nextCard()).id, '--note', 'Use the vendored copy.']);
  const result = await call;
  expect(result).toMatchObject({ ending: 'denied', isError: true, error: { code: 'denied' } });
  expect(result.text).toContain('Use the vendored copy.');
  expect(existsSync(join(deck.workspace, 'denied'))).toBe(false);
  const { decisions } = await deck.call('executions.get', { execution_id: result.execution_id });
  expect(decisions).toMatchObject([{ verdict: 'ask' }, { verdict: 'deny', by: 'operator' }]);
});

test('a path opens for the approved call and for no later one', async () => {
  const agent = await deck.agent();
  const outside = join(deck.scratch.root, 'outside');
  mkdirSync(outside);
  const call = agent.bash(`touch ${outside}/a`, asking({ file_system: { write: [outside] } }));
  await deck.call('approvals.approve', { id: (await deck.nextCard()).id });
  expect(await call).toMatchObject({ exit_code: 0, sandbox: { grants: [{ path: outside }] } });
  expect(await agent.bash(`touch ${outside}/b`)).toMatchObject({ exit_code: 1 });
});

test('an approved bypass runs direct, and says so', async () => {
  const agent = await deck.agent();
  const bypass = { sandbox_permissions: 'require_escalated', justification: 'The test needs it.' };
  const call = agent.bash(`kill -0 ${process.pid}`, bypass);
  await deck.call('approvals.approve', { id: (await deck.nextCard()).id });
  const result = await call;
  expect(result).toMatchObject({ exit_code: 0, sandbox: { enforcement: 'none', bypass: true } });
  expect(result.text).toContain('UNCONFINED');
});

test('a client that leaves takes its cards with it', async () => {
  const agent = await deck.agent({ budgetMs: 300 });
  const { execution_id } = await agent.bash('true', NETWORK);
  await agent.close();
  await finished(execution_id);
  expect(await deck.json('approvals')).toEqual([]);
});
