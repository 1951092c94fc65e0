import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import type { Turn } from './testing/model-server';
import { claude, codex, opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const PARENT_PROMPT = 'Words for the parent';
const CHILD_PROMPT = 'Words for the child';

const CASES = [
  {
    client: claude,
    readResource: 'ReadMcpResourceTool',
    spawn: {
      tool: 'Agent',
      input: { description: 'Help', prompt: CHILD_PROMPT, subagent_type: 'general-purpose' },
    },
  },
  {
    client: codex,
    readResource: 'read_mcp_resource',
    spawn: {
      tool: 'collaboration.spawn_agent',
      input: { task_name: 'help', message: CHILD_PROMPT, fork_turns: 'none' },
    },
  },
];

const isChild = (turn: Turn) => !turn.raw.includes(PARENT_PROMPT);

test.concurrent.for(CASES)(
  "a sub-agent of $client.command has its own owner path, and cannot stop its parent's command",
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  async ({ client, spawn }, context) => {
    const { expect } = context;
    const stage = await Stage.start(client, context);
    const { deck, model } = stage;
    const live = async () => (await deck.call('system.snapshot', {})).executions;
    const background = { yield_time_ms: 250 };
    stage.runOnTerminal(stage.launchLine([PARENT_PROMPT]));
    const first = await model.next();
    expect(first.tools).toContain(client.toolName('Bash'));
    const parent = await stage.call(first, 'Bash', {
      command: 'sleep 600',
      ...background,
    });
    const [{ execution_id, session_id }] = await live();
    parent.answer(spawn);

    let child = await model.next(isChild);
    expect(child.tools.filter((tool) => client.ownShell.test(tool))).toEqual(
      client.routedShell ?? [],
    );
    child = await stage.call(child, 'StopExecution', { execution_id }, isChild);
    expect(child.news).toContain(`You have no execution ${execution_id}`);
    child = await stage.call(child, 'StopExecution', { execution_id, owner: '/root' }, isChild);
    child = await stage.call(child, 'Bash', { command: 'sleep 601', ...background }, isChild);

    expect(await live()).toMatchObject([
      { execution_id, state: 'running', owner: '/root' },
      { session_id, owner: expect.stringMatching(/^\/root\/[\w-]+$/) },
    ]);
    const stopped = await stage.call(await model.next(), 'StopExecution', { execution_id });
    expect(stopped.news).toContain('stopped');
    expect(await live()).toMatchObject([{ command: 'sleep 601' }]);
  },
);

test.concurrent.for(CASES)(
  "a sub-agent of $client.command cannot read its parent's artifact, and leaves it its late completion",
  {
    timeout: CLIENT_TEST_TIMEOUT_MS,
  },
  async ({ client, spawn, readResource }, context) => {
    const { expect } = context;
    const stage = await Stage.start(client, context);
    const { deck, model } = stage;
    stage.runOnTerminal(stage.launchLine([PARENT_PROMPT]));
    let parent = await stage.call(await model.next(), 'Bash', { command: 'echo n=$((6 * 7))' });
    const [{ artifact }] = await deck.json('history');
    const read = { tool: readResource, input: { server: 'watchdeck', uri: artifact } };
    parent.answer(read);
    parent = await model.next();
    expect(parent.news).toContain('n=42');
    parent.answer(spawn);

    (await model.next(isChild)).answer(read);
    let child = await model.next(isChild);
    expect(child.news).not.toContain('n=42');
    const command = 'until [ -e gate ]; do sleep 0.2; done';
    child = await stage.call(child, 'Bash', { command, yield_time_ms: 250 }, isChild);
    child.answer({ say: 'Done.' });
    writeFileSync(join(deck.workspace, 'gate'), '');
    parent = await stage.call(await model.next(), 'Wait', {});
    expect(parent.news).toMatch(/From your sub-agent \/root\/(general-purpose|agent)-/);
    expect(stage.shown()).not.toMatch(/hook (failed|error)/i);
  },
);

test.concurrent("a sub-agent of opencode stays in its parent's session", {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const stage = await Stage.start(opencode, context);
  const { deck, model } = stage;
  stage.run(stage.launchLine([], ['--prompt', PARENT_PROMPT]));
  const parent = await stage.call(await model.next(), 'Bash', { command: 'true' });
  const input = { description: 'Help', prompt: CHILD_PROMPT, subagent_type: 'general' };
  parent.answer({ tool: 'task', input });
  await stage.call(await model.next(isChild), 'Bash', { command: 'true' }, isChild);
  const [{ session_id }, earlier] = await deck.json('history');
  context.expect(earlier).toMatchObject({ session_id });
});
