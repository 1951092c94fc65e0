import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { RESULT_META_KEY } from '@shared/api/agent-api';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck, WATCHDECK } from '../testing/deck';

let deck: Deck;
beforeAll(async () => {
  deck = await Deck.start();
  // A wake-up must not go to a Codex that is installed on this machine.
  const codex = join(deck.scratch.root, 'codex');
  writeFileSync(codex, '#!/bin/sh\necho "$*" >> "$0.calls"\n', { mode: 0o755 });
  writeFileSync(`${codex}.calls`, '');
  deck.env.PATH = `${deck.scratch.root}${delimiter}${deck.env.PATH}`;
});
afterAll(() => deck.dispose());

/** A plain `watchdeck mcp`, under a client that gives this name. */
async function connect(name: string, env: object = {}) {
  const [command, ...args] = [...WATCHDECK, 'mcp'];
  const client = new Client({ name, version: '1.0.0' });
  const options = { command, args, cwd: deck.workspace, env: { ...deck.env, ...env } };
  await client.connect(new StdioClientTransport(options));
  onTestFinished(() => client.close());
  const call = async (tool: string, input: object, _meta?: Record<string, unknown>) => {
    const result = await client.callTool({ name: tool, arguments: { ...input }, _meta });
    return result._meta?.[RESULT_META_KEY] as Record<string, any>;
  };
  return { client, call };
}

async function recordOf({ execution_id }: Record<string, any>) {
  const history = await deck.json('history');
  return history.find((execution) => execution.execution_id === execution_id);
}

test('a client that only looks gets the manual, and no session', async () => {
  const before = await deck.call('sessions.list', {});
  const { client } = await connect('claude-code', { CLAUDE_CODE_SESSION_ID: 'looking' });
  await client.listTools();
  const { resources } = await client.listResources();
  expect(resources).toHaveLength(6);
  for (const { uri } of resources) {
    expect((await client.readResource({ uri })).contents[0].text).toMatch(/^# /);
  }
  await expect(client.readResource({ uri: 'file:///etc/passwd' })).rejects.toThrow('no resource');
  expect(await deck.call('sessions.list', {})).toHaveLength(before.length);
});

test('an artifact is a resource that pages, and only its owner reads it', async () => {
  const { client, call } = await connect('codex-mcp-client');
  const root = { sessionId: 'paging', threadId: 'paging' };
  const child = { ...root, threadId: 'child' };
  const { artifact } = await call('Bash', { command: 'seq 20000', yield_time_ms: 30_000 }, root);
  const listed = async (reader) => (await reader.listResources()).resources.map(({ uri }) => uri);
  expect(await listed(client)).toContain(artifact);

  let whole = '';
  for (let uri = artifact; uri !== undefined; ) {
    const [page, notes] = (await client.readResource({ uri })).contents;
    whole += page.text;
    uri = notes?.text.match(/artifact:\S+/)?.[0];
  }
  expect(whole).toBe(Array.from({ length: 20_000 }, (_, index) => `${index + 1}\n`).join(''));

  for (const stranger of [child, { sessionId: 'other', threadId: 'other' }]) {
    const other = await connect('codex-mcp-client');
    const read = () => other.client.readResource({ uri: artifact });
    await expect(read()).rejects.toThrow('Use ReadOutput');
    await other.call('ListExecutions', {}, stranger);
    await expect(read()).rejects.toThrow('You have no execution');
    expect(await listed(other.client)).not.toContain(artifact);
  }
});

test("only a hook can name a Claude Code agent, and a model's words cannot", async () => {
  const { call } = await connect('claude-code', { CLAUDE_CODE_SESSION_ID: 'stale' });
  const use = (id: string) => ({ 'claudecode/toolUseId': id });
  const event = (tool_use_id: string) => ({
    ...{ hook_event_name: 'PreToolUse', session_id: 'talk', tool_use_id, tool_name: 'Bash' },
    ...{ agent_id: '../1', agent_type: 'My Plugin:Explore', uri: '' },
  });
  await call('claude_hook', event('announced'));
  const forged = call('claude_hook', event('forged'), use('by the model'));
  await expect(forged).rejects.toThrow('There is no tool "claude_hook"');
  const claimed = await call('Bash', { command: 'true', owner: '/root/other' }, use('claimed'));
  const parent = await recordOf(await call('Bash', { command: 'true' }, use('forged')));
  const child = await recordOf(await call('Bash', { command: 'true' }, use('announced')));
  expect(claimed.error.code).toBe('invalid_input');
  expect(parent.owner).toBe('/root');
  expect(child.owner).toMatch(/^\/root\/my-plugin-explore-[0-9a-f]{8}$/);
  expect(child.session_id).toBe(parent.session_id);
});

test('the completion of a sub-agent whose bridge has ended goes to its parent', async () => {
  const [parent, child] = await Promise.all([
    connect('codex-mcp-client'),
    connect('codex-mcp-client'),
  ]);
  const root = { sessionId: 'family', threadId: 'family' };
  await parent.call('ListExecutions', {}, root);
  const input = { command: 'until [ -e gate ]; do sleep 0.05; done', yield_time_ms: 250 };
  const { execution_id } = await child.call('Bash', input, { ...root, threadId: 'child' });
  await child.client.close();
  const waiting = parent.call('Wait', {}, root);
  writeFileSync(join(deck.workspace, 'gate'), '');
  expect((await waiting).notices).toMatchObject([
    { execution_id, forwarded_from: expect.any(String) },
  ]);
});

test("Codex's hooks stop a needless wake-up and tell of a sub-agent's end, and no model can", async () => {
  const { client, call } = await connect('codex-mcp-client');
  const root = { sessionId: 'hooked', threadId: 'hooked', 'x-codex-turn-metadata': {} };
  const hook = async (threadId: string, event: object) => {
    const input = { session_id: 'hooked', ...event };
    const answer = await client.callTool({
      name: 'codex_hook',
      arguments: input,
      _meta: { threadId },
    });
    return JSON.parse(answer.content[0].text);
  };
  const submit = (prompt: string) =>
    hook('hooked', { hook_event_name: 'UserPromptSubmit', prompt });
  const input = { command: 'until [ -e go ]; do sleep 0.05; done', yield_time_ms: 250 };
  const { execution_id } = await call('Bash', input, { ...root, threadId: 'child' });
  await hook('child', { hook_event_name: 'SubagentStop' });
  await submit('The first prompt');
  writeFileSync(join(deck.workspace, 'go'), '');
  const wakeUp = await waitFor(() => {
    const calls = readFileSync(join(deck.scratch.root, 'codex.calls'), 'utf8');
    return /--thread=hooked --message=(.*)\n/.exec(calls)?.[1];
  });
  expect((await call('Wait', {}, root)).notices).toMatchObject([{ execution_id }]);

  expect(await submit('A prompt of the user')).toEqual({});
  expect(await submit(`${wakeUp} What does that mean?`)).toEqual({});
  expect(await submit(wakeUp)).toMatchObject({ decision: 'block' });
  await deck.call('sessions.send', {
    session_id: (await recordOf({ execution_id })).session_id,
    text: 'Look',
  });
  expect(await submit(wakeUp)).toEqual({});
  await expect(call('codex_hook', {}, root)).rejects.toThrow('There is no tool');
});

test('a call that never reaches a session is refused in the form of its tool', async () => {
  const agent = await deck.agent({ session: 'nosuch' });
  expect((await agent.bash('true')).text).toMatch(/^Error \(unknown_session\)/);
  const { text } = await agent.call('shell', { action: 'settings', input: {}, reasoning: 'Test' });
  expect(JSON.parse(text)).toMatchObject({ status: 'error', error: { code: 'unknown_session' } });
});

test('a cancellation stops foreground work, and one after an answer stops nothing', async () => {
  const agent = await deck.agent();
  const live = async () => (await deck.call('system.snapshot', {})).executions;
  const { execution_id } = await agent.background('sleep 600');
  // opencode sends one of these after every answered call.
  for (const requestId of [0, 1, 2, 3]) {
    const params = { requestId, reason: 'The operation was aborted.' };
    await agent.transport.send({ jsonrpc: '2.0', method: 'notifications/cancelled', params });
  }
  await agent.call('ListExecutions');
  await agent.call('ListExecutions');

  const cancellation = new AbortController();
  const calls = Promise.allSettled([
    agent.call('WriteStdin', { execution_id, yield_time_ms: 30_000 }, cancellation.signal),
    agent.call('Bash', { command: 'sleep 601', yield_time_ms: 30_000 }, cancellation.signal),
  ]);
  await waitFor(async () => (await live()).length === 2);
  cancellation.abort();
  await calls;
  await expect.poll(live).toMatchObject([{ execution_id, state: 'running' }]);
});
