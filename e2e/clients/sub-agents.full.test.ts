import { test } from 'vitest';
import type { Turn } from './testing/model-server';
import { claude, codex } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const PARENT_PROMPT = 'Words for the parent';
const CHILD_PROMPT = 'Words for the child';

const CASES = [
  {
    client: claude,
    spawn: {
      tool: 'Agent',
      input: { description: 'Help', prompt: CHILD_PROMPT, subagent_type: 'general-purpose' },
    },
  },
  {
    client: codex,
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
    expect(child.tools.filter((tool) => client.ownShell.test(tool))).toEqual([]);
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
