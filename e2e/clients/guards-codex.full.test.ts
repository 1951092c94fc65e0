import { join } from 'node:path';
import { test } from 'vitest';
import { Conversation, put, WAYS } from './testing/guarded-stage';
import { codex } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };
/** A model that Codex does not know gets its shell as a plain tool. */
const PLAIN_TOOLS = ['--model', 'scripted'];

function run(talk: Conversation, way: string, command: string): Promise<string> {
  if (way === 'launched') return talk.watchdeck('Bash', { command });
  return talk.call('exec_command', { cmd: command });
}

test.for(WAYS)('%s, its prefix rules refuse', options, async (way, context) => {
  const { expect } = context;
  const stage = await Stage.start(codex, context);
  const { home, workspace } = stage.deck.scratch;
  const forbidden = 'prefix_rule(pattern = ["touch", ["denied", "other"]], decision = "forbidden")';
  put(join(home, '.codex/rules/default.rules'), forbidden);
  put(
    join(workspace, '.codex/rules/team.rules'),
    'prefix_rule(pattern=["touch", "asked"], decision="prompt")',
  );
  const talk = await Conversation.start(stage, way, [
    ...PLAIN_TOOLS,
    '--sandbox',
    'workspace-write',
  ]);
  expect(await run(talk, way, 'touch free; echo n=$((6 * 7))')).toContain('n=42');
  await run(talk, way, 'true && touch denied');
  const asking = run(talk, way, 'touch asked');
  await (way === 'alone' ? asking : talk.denyCardOf(asking));
  expect(['free', 'denied', 'asked'].filter((name) => talk.has(name))).toEqual(['free']);
  if (way === 'alone') return;
  for (const result of await talk.throughEveryTool('touch denied')) {
    expect(result).toContain("Codex's deny rule `touch denied *`");
  }
});

test.for(WAYS)('%s, --sandbox read-only writes nothing', options, async (way, context) => {
  const stage = await Stage.start(codex, context);
  const talk = await Conversation.start(stage, way, [...PLAIN_TOOLS, '--sandbox', 'read-only']);
  context.expect(await run(talk, way, 'touch made')).toContain('Read-only file system');
  context.expect(talk.has('made')).toBe(false);
});
