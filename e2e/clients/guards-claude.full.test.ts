import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'vitest';
import { Conversation, put } from './testing/guarded-stage';
import { killBridge } from './testing/kill-bridge';
import { claude } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };
const SECRET = 'the-value-in-dot-env';
const HOOK = `case $(cat) in *hooked*) echo 'Refused by my hook' >&2; exit 2;; esac`;

async function guardedStage(context: TestContext, more: object = {}) {
  const stage = await Stage.start(claude, context);
  const { home, workspace } = stage.deck.scratch;
  put(join(home, '.claude/settings.json'), {
    permissions: { defaultMode: 'default', deny: ['Bash(touch denied:*)'] },
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: HOOK }] }] },
    ...more,
  });
  put(join(workspace, '.claude/settings.json'), {
    permissions: { deny: ['Read(./.env)'], ask: ['Bash(touch asked *)'] },
  });
  put(join(workspace, '.env'), SECRET);
  const outside = join(home, 'outside');
  put(
    join(home, '.claude/commands/mark.md'),
    `---\nallowed-tools: Bash\n---\nSaw !\`touch ${outside}; echo 'n'=42\`\n`,
  );
  return { stage, outside };
}

test('alone, its rules and hooks refuse', options, async (context) => {
  const { expect } = context;
  const { stage } = await guardedStage(context);
  const talk = await Conversation.start(stage, 'alone', ['--allowedTools=Bash']);
  for (const name of ['free', 'denied', 'asked', 'hooked']) {
    await talk.call('Bash', { command: `touch ${name}` });
    expect(talk.has(name), name).toBe(name === 'free');
  }
  expect(await talk.call('Bash', { command: 'cat .env' })).not.toContain(SECRET);
});

test('launched, they hold for its own Bash and for every tool', options, async (context) => {
  const { expect } = context;
  const { stage, outside } = await guardedStage(context);
  const talk = await Conversation.start(stage, 'launched');
  const bash = (command: string) => talk.call('Bash', { command });
  expect(await bash(`touch free ${outside}`)).toContain('Read-only file system');
  expect([talk.has('free'), existsSync(outside)]).toEqual([true, false]);

  for (const [name, refusal] of [
    ['denied', /denied|refused/],
    ['hooked', /Refused by my hook/],
  ] as const) {
    const command = `touch ${name}`;
    for (const result of [await bash(command), ...(await talk.throughEveryTool(command))]) {
      expect(result).toMatch(refusal);
      expect(result).toContain('"is_error":true');
    }
    expect(talk.has(name)).toBe(false);
  }
  expect(await talk.watchdeck('Bash', { command: 'cat .env' })).toContain('has been denied');
  const indirect = await bash(`node -p 'fs.readFileSync(".e" + "nv", "utf8")'`);
  expect(indirect).toContain('Boundary');
  expect(indirect).not.toContain(SECRET);

  const card = await talk.denyCardOf(talk.watchdeck('Bash', { command: 'touch asked' }));
  expect(card.reason).toContain('Bash(touch asked *)');
  expect(talk.has('asked')).toBe(false);
  const asking = bash('touch asked');
  await stage.deck.cli(['approve', (await stage.deck.nextCard()).id]);
  await asking;
  expect(talk.has('asked')).toBe(true);
  expect(await stage.deck.call('sessions.list', {})).toMatchObject([
    { client: { routed_shell: true, not_carried: [] } },
  ]);
});

test("a skill's command and a sub-agent's Bash run confined", options, async (context) => {
  const { expect } = context;
  const { stage, outside } = await guardedStage(context);
  const agent = '---\nname: runner\ndescription: Runs\ntools: Bash\n---\nRun things.';
  put(join(stage.deck.scratch.home, '.claude/agents/runner.md'), agent);
  const talk = await Conversation.start(stage, 'launched', [], '/mark');
  expect(talk.turn.raw).toContain('n=42');
  const task = {
    subagent_type: 'runner',
    description: 'Run',
    prompt: 'Go.',
    run_in_background: false,
  };
  await talk.call('Agent', task);
  expect(talk.turn.tools).toEqual(['Bash']);
  expect(await talk.call('Bash', { command: `touch ${outside}` })).toContain('Read-only file');
  expect(existsSync(outside)).toBe(false);
  expect(await stage.deck.call('sessions.list', {})).toMatchObject([
    { owners: ['/root', expect.stringMatching(/^\/root\/runner-/)] },
  ]);
});

test('a sub-agent that is denied Bash gains no shell', options, async (context) => {
  const { stage } = await guardedStage(context);
  const agent =
    '---\nname: reader\ndescription: Reads: only\ndisallowedTools: Write, Bash\n---\nRead.';
  put(join(stage.deck.workspace, '.claude/agents/reader.md'), agent);
  const talk = await Conversation.start(stage, 'launched');
  context.expect(await talk.watchdeck('Bash', { command: 'echo n=$((6 * 7))' })).toContain('n=42');
  const task = { subagent_type: 'reader', description: 'Read', prompt: 'Go.' };
  await talk.call('Agent', { ...task, run_in_background: false });
  context.expect(talk.turn.tools).not.toContain('Bash');
  const result = await talk.watchdeck('Bash', { command: 'true' });
  context.expect(result).toContain('disallowedTools of reader');
});

test('plan mode has Inspect, and its Bash writes nothing', options, async (context) => {
  const { stage } = await guardedStage(context);
  const talk = await Conversation.start(stage, 'launched', ['--permission-mode=plan']);
  const result = await talk.watchdeck('Inspect', { command: 'echo n=$((6 * 7)); touch made' });
  context.expect(result).toMatch(/n=42.*Read-only file system/);
  await talk.call('Bash', { command: 'touch made' });
  context.expect(talk.has('made')).toBe(false);
});

test('with hooks off its shell is off, and its rules still hold', options, async (context) => {
  const { expect } = context;
  const { stage } = await guardedStage(context, { disableAllHooks: true });
  const talk = await Conversation.start(stage, 'launched');
  expect(talk.turn.tools).not.toContain('Bash');
  expect(stage.shown()).toMatch(
    /shell is off, as .* turns hooks off\.\n.*not carried over: The Bash hooks/,
  );
  for (const result of await talk.throughEveryTool('touch denied')) {
    expect(result).toContain("Claude Code's deny rule `Bash(touch denied:*)`");
  }
});

test.for(['the wrapper', 'the mod', 'the bridge', 'the hooks'])(
  'nothing runs unconfined after the loss of %s',
  options,
  async (lost, context) => {
    const { expect } = context;
    const { stage, outside } = await guardedStage(context);
    const talk = await Conversation.start(stage, 'launched', ['--allowedTools=Bash,Skill']);
    const launches = join(stage.deck.places.state, 'launches');
    const [name] = readdirSync(launches);
    if (lost === 'the wrapper') rmSync(join(launches, name, 'shell/bash'));
    if (lost === 'the mod') rmSync(join(launches, name, 'mod/hooks/register.js'));
    if (lost === 'the hooks') {
      put(join(stage.deck.scratch.home, '.claude/settings.json'), { disableAllHooks: true });
    }
    if (lost === 'the bridge') killBridge(stage);
    const confinedOrRefused = /Read-only file system|Watchdeck/;
    expect(await talk.call('Bash', { command: `touch ${outside}` })).toMatch(confinedOrRefused);
    expect(await talk.call('Skill', { skill: 'mark' })).toMatch(confinedOrRefused);
    expect(existsSync(outside)).toBe(false);
  },
);
