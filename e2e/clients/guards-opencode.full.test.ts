import { join } from 'node:path';
import { test } from 'vitest';
import { Conversation, put, WAYS } from './testing/guarded-stage';
import { opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };

function run(talk: Conversation, way: string, command: string): Promise<string> {
  if (way === 'launched') return talk.watchdeck('Bash', { command });
  return talk.call('bash', { command, description: 'A command' });
}

test.for(WAYS)('%s, its shell rules refuse', options, async (way, context) => {
  const { expect } = context;
  const stage = await Stage.start(opencode, context);
  const { home, workspace } = stage.deck.scratch;
  const bash = { 'touch *': 'deny', 'touch free': 'allow' };
  put(join(home, '.config/opencode/opencode.json'), { permission: { bash } });
  put(join(workspace, 'opencode.jsonc'), '// Ours\n{"permission": {"bash": {"mkdir *": "ask"}}}');
  const talk = await Conversation.start(stage, way);
  await run(talk, way, 'touch free');
  await run(talk, way, 'true && touch denied');
  expect([talk.has('free'), talk.has('denied')]).toEqual([true, false]);
  if (way === 'alone') {
    talk.turn.answer({ tool: 'bash', input: { command: 'mkdir asked', description: 'Make' } });
    await expect.poll(stage.shown, { timeout: 60_000 }).toContain('auto-rejecting');
  } else {
    await talk.denyCardOf(run(talk, way, 'mkdir asked'));
    for (const result of await talk.throughEveryTool('touch denied')) {
      expect(result).toContain("opencode's deny rule `bash: touch *`");
    }
  }
  expect(talk.has('asked')).toBe(false);
});

test.for(WAYS)('%s, an agent that is denied a shell has none', options, async (way, context) => {
  const { expect } = context;
  const stage = await Stage.start(opencode, context);
  const agent = '---\nmode: primary\npermission:\n  bash: deny\n---\nReview.';
  put(join(stage.deck.workspace, '.opencode/agents/reviewer.md'), agent);
  const talk = await Conversation.start(stage, way, ['--agent', 'reviewer']);
  expect(talk.turn.tools).not.toContain('bash');
  if (way === 'alone') return;
  const results = [
    ...(await talk.throughEveryTool('touch made')),
    await talk.watchdeck('Eval', { expression: '1', mode: 'batch' }),
  ];
  for (const result of results) expect(result).toContain('deny rule `agent.reviewer.bash`');
});
