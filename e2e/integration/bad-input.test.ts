import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { MAX_FRAME_BYTES, MIB } from '@shared/limits';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Agent } from '../testing/agent';
import { Deck } from '../testing/deck';

let deck: Deck;
let agent: Agent;

beforeAll(async () => {
  deck = await Deck.start();
  agent = await deck.agent();
});
afterAll(() => deck.dispose());

const ESCALATED = { command: 'true', sandbox_permissions: 'require_escalated' };

test.each([
  ['Bash', {}, /command.*expected string/],
  ['Bash', { command: 'true', timeout: 5 }, /"timeout".*It takes command, .*yield_time_ms/],
  ['Bash', { command: 'true', tier: 'danger-full-access' }, /"tier"/],
  ['Bash', { command: 'true', tty: 'yes' }, /tty.*boolean/],
  ['Bash', { command: ' ' }, /empty/],
  ['Bash', { command: 'echo \0' }, /NUL/],
  ['Bash', { command: 'é'.repeat(MIB / 2 + 1) }, /1 MiB.*file/],
  ['Bash', ESCALATED, /needs a justification/],
  [
    'Bash',
    { ...ESCALATED, justification: 'j', additional_permissions: { network: true } },
    /mixed/,
  ],
  [
    'Bash',
    { command: 'true', additional_permissions: { network: true } },
    /with_additional_permissions/,
  ],
  ['WriteStdin', { execution_id: 'nosuch' }, /no execution nosuch.*ListExecutions/],
  ['StopExecution', { execution_id: 7 }, /execution_id.*string/],
])('%s refuses bad input %#, and names the cause', async (tool, input, cause) => {
  const result = await agent.call(tool, input);
  expect(result).toMatchObject({ isError: true, error: { message: expect.stringMatching(cause) } });
  expect(result.text).toContain(result.error.message);
});

test('the empty values that models send count as omitted', async () => {
  const result = await agent.bash('true', {
    workdir: null,
    sandbox_permissions: null,
    justification: '',
    additional_permissions: { network: false, file_system: { read: [], write: null } },
  });
  expect(result).toMatchObject({ exit_code: 0 });
});

test('an oversized call is refused while another goes on', async () => {
  const other = agent.bash('until [ -e go ]; do sleep .05; done; echo fine');
  await expect(agent.bash('x'.repeat(MAX_FRAME_BYTES))).rejects.toThrow(/limit is 8388608/);
  await agent.bash('touch go');
  expect(await other).toMatchObject({ output: 'fine\n' });
});

function speakTo(input, output) {
  const answers = createInterface({ input })[Symbol.asyncIterator]();
  return async (frame: string) => {
    output.write(`${frame}\n`);
    return JSON.parse((await answers.next()).value);
  };
}

const request = (method: string, params = {}) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

test('the bridge answers a broken frame and goes on', async () => {
  const bridge = deck.spawn(['mcp']);
  const ask = speakTo(bridge.stdout, bridge.stdin);
  expect(await ask('{"jsonrpc":"2.0","id":4,"meth')).toMatchObject({
    id: 4,
    error: { code: -32700 },
  });
  expect(await ask('{"id":5}')).toMatchObject({ id: 5, error: { code: -32600 } });
  expect(await ask(request('ping'))).toMatchObject({ id: 1, result: {} });
  bridge.stdin.end();
});

test("the agent socket answers a broken frame, and has none of the operator's methods", async () => {
  const socket = connect(deck.places.agentSocket);
  const ask = speakTo(socket, socket);
  expect(await ask('nonsense')).toMatchObject({ error: { code: -32700 } });
  const refusal = async (...call: [string, object?]) =>
    (await ask(request(...call))).error?.data.code;
  expect(await refusal('approvals.list')).toBe('unknown_method');
  expect(await refusal('agent.call', { tool: 'Bash' })).toBe('not_attached');
  const attachment = { protocol: 1, workspace: deck.workspace };
  expect(await refusal('agent.attach', { ...attachment, protocol: 0 })).toBe('version_mismatch');
  expect(await refusal('agent.attach', attachment)).toBeUndefined();
  expect(await refusal('agent.attach', attachment)).toBe('already_attached');
  socket.destroy();
});
