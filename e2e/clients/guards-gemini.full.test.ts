import { join } from 'node:path';
import { test } from 'vitest';
import { Conversation, put, WAYS } from './testing/guarded-stage';
import { gemini } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };

function rule(condition: string, decision: string, priority: number): string {
  return `[[rule]]\ntoolName = "run_shell_command"\n${condition}\ndecision = "${decision}"\npriority = ${priority}\n`;
}

test.for(WAYS)('%s, its shell rules refuse', options, async (way, context) => {
  const { expect } = context;
  const stage = await Stage.start(gemini, context);
  const { home, workspace } = stage.deck.scratch;
  const policy = [
    rule('commandPrefix = "touch"', 'allow', 1),
    rule('commandPrefix = "touch denied"', 'deny', 5),
    rule('commandRegex = "touch (this|that)"', 'deny', 5),
    rule('commandPrefix = "touch asked"', 'ask_user', 5),
  ];
  put(join(home, '.gemini/policies/mine.toml'), policy.join(''));
  put(join(workspace, '.gemini/settings.json'), {
    tools: { exclude: ['run_shell_command(touch excluded)'] },
  });
  const talk = await Conversation.start(stage, way);
  const tool = way === 'alone' ? 'run_shell_command' : gemini.toolName('Bash');
  // Gemini CLI itself does not enforce a prefix in tools.exclude here. Watchdeck takes it as meant.
  const names = ['free', 'denied', 'that', ...(way === 'launched' ? ['excluded'] : [])];
  for (const name of names) await talk.call(tool, { command: `touch ${name}` });
  const asking = talk.call(tool, { command: 'touch asked' });
  await (way === 'alone' ? asking : talk.denyCardOf(asking));
  expect([...names, 'asked'].filter((name) => talk.has(name))).toEqual(['free']);
  if (way === 'alone') return;
  for (const result of await talk.throughEveryTool('touch denied')) {
    expect(result).toContain("Gemini CLI's deny rule `touch denied *`");
  }
});

test('plan mode has Inspect, and no tool that writes', options, async (context) => {
  const stage = await Stage.start(gemini, context);
  const talk = await Conversation.start(stage, 'launched', ['--approval-mode=plan']);
  context.expect(talk.turn.tools).not.toContain(gemini.toolName('Bash'));
  const result = await talk.watchdeck('Inspect', { command: 'echo n=$((6 * 7)); touch made' });
  context.expect(result).toMatch(/n=42.*Read-only file system/);
});
