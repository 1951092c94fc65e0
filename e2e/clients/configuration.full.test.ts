import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, test } from 'vitest';
import { adapterNamed } from '../../electron/cli/clients/registry';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { WATCHDECK } from '../testing/deck';
import { Conversation, put } from './testing/guarded-stage';
import { claude, codex, gemini, opencode, THEIR_SERVER } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };
const MANUAL = readFileSync(join(installationRoot, 'docs', 'permanent-set-up.md'), 'utf8');

/** Adds to one of the user's files, as a person would. */
function addTo(stage: Stage, name: string, text: string): void {
  const path = join(stage.deck.scratch.home, name);
  mkdirSync(dirname(path), { recursive: true });
  const earlier = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  const isMerged = name.endsWith('.json') && earlier !== undefined;
  const merged = () => JSON.stringify({ ...JSON.parse(earlier), ...JSON.parse(text) });
  writeFileSync(path, isMerged ? merged() : (earlier ?? '') + text);
}

/** A rule of the user's against `touch`, as each client takes it. */
function forbidTouch({ client, deck }: Stage): void {
  const { home, workspace } = deck.scratch;
  const policy = 'toolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"';
  const [path, content] = {
    claude: [`${workspace}/.claude/settings.json`, { permissions: { deny: ['Bash(touch *)'] } }],
    codex: [`${home}/.codex/rules/a.rules`, 'prefix_rule(pattern=["touch"], decision="forbidden")'],
    opencode: [`${workspace}/opencode.json`, { permission: { bash: { 'touch *': 'deny' } } }],
    gemini: [`${home}/.gemini/policies/a.toml`, `[[rule]]\n${policy}\npriority = 1`],
  }[client.command];
  put(path, content);
}

function setUpAsDocumented(stage: Stage): void {
  const { title } = adapterNamed(stage.client.command);
  const [section] = MANUAL.split(`## ${title}\n`)[1].split('\n##');
  for (const [, name, text] of section.matchAll(/In `~\/(.+)`:\n\n```\w+\n([^`]+)```/g)) {
    addTo(stage, name, text);
  }
  const bin = join(stage.deck.scratch.root, 'bin');
  mkdirSync(bin);
  symlinkSync(WATCHDECK[1], join(bin, 'watchdeck'));
  stage.env.PATH += `${delimiter}${bin}`;
}

describe.concurrent('the documented permanent set-up', () => {
  test.for([claude, codex, opencode, gemini])(
    'attaches $command',
    options,
    async (client, context) => {
      const { expect } = context;
      const stage = await Stage.start(client, context);
      setUpAsDocumented(stage);
      const adapter = adapterNamed(client.command);
      const status = stage.run([client.command, ...adapter.headlessArgs('Begin.')]);
      const turn = await stage.call(await stage.model.next(), 'Bash', {
        command: 'echo n=$((6 * 7))',
      });
      expect(turn.news).toContain('n=42');
      expect(turn.tools.filter((tool) => client.ownShell.test(tool))).toEqual([]);
      expect(await stage.deck.call('sessions.list', {})).toMatchObject([
        { client: { name: adapter.title, own_shell: 'unknown' } },
      ]);
      turn.answer({ say: 'Done.' });
      expect(await status).toBe(0);
    },
  );

  test.for([claude, codex, opencode, gemini])(
    'keeps the rules of $command',
    options,
    async (client, context) => {
      const stage = await Stage.start(client, context);
      setUpAsDocumented(stage);
      forbidTouch(stage);
      const talk = await Conversation.start(stage, 'alone');
      context
        .expect(await talk.watchdeck('Bash', { command: 'touch made' }))
        .toContain('deny rule');
      context.expect(talk.has('made')).toBe(false);
    },
  );

  test.for([claude, codex])('lets $command be woken', options, async (client, context) => {
    const stage = await Stage.start(client, context);
    setUpAsDocumented(stage);
    stage.runOnTerminal([client.command, 'Begin.']);
    const input = { message: 'Look again', in_seconds: 5 };
    (await stage.call(await stage.model.next(), 'Remind', input)).answer({ say: 'Later.' });
    context.expect((await stage.model.next()).news).toContain('notices for you: 1 (reminder');
  });
});

describe.concurrent("a launch and the user's own configuration", () => {
  test(
    'Claude Code keeps their --settings, --mcp-config and lists of tools',
    options,
    async (context) => {
      const { expect } = context;
      const stage = await Stage.start(claude, context);
      const mark = (name: string) => ({
        hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: `touch ${name}` }] }] },
      });
      addTo(stage, '.claude/settings.json', JSON.stringify(mark('from-file')));
      const servers = { mcpServers: { extra: { ...THEIR_SERVER, alwaysLoad: true } } };
      stage.run(
        stage.launchLine(
          [
            ...['--settings', JSON.stringify(mark('from-option'))],
            ...['--mcp-config', JSON.stringify(servers)],
            ...['--disallowedTools', 'Write', '--allowedTools', 'Edit'],
          ],
          ['--prompt', 'Begin.'],
        ),
      );
      const turn = await stage.call(await stage.model.next(), 'Bash', { command: 'echo from-*' });
      expect(turn.news).toContain('from-file from-option');
      expect(turn.tools).toContain(claude.toolName('greet', 'extra'));
      expect(turn.tools.filter((tool) => /^(Bash|Write)$/.test(tool))).toEqual(['Bash']);
    },
  );

  test("Codex's shell is off, whatever else they disable", options, async (context) => {
    const stage = await Stage.start(codex, context);
    const theirs = ['--disable', 'multi_agent', '-c', 'features.multi_agent=false'];
    stage.run(stage.launchLine(['exec', ...theirs, 'Begin.']));
    const { tools } = await stage.model.next();
    context.expect(tools).toContain(codex.toolName('Bash'));
    context.expect(tools.filter((tool) => codex.ownShell.test(tool))).toEqual([]);
  });

  test(
    'Codex runs the hooks that they trust, and no others of theirs',
    options,
    async (context) => {
      const stage = await Stage.start(codex, context);
      const hook = (command: string) => ({ async: false, command, timeout: 60, type: 'command' });
      const [trusted, unreviewed] = [hook('touch ran-trusted'), hook('touch ran-unreviewed')];
      const hooks = { UserPromptSubmit: [{ hooks: [trusted, unreviewed] }] };
      addTo(stage, '.codex/hooks.json', JSON.stringify({ hooks }));
      const identity = JSON.stringify({ event_name: 'user_prompt_submit', hooks: [trusted] });
      const key = `${stage.deck.scratch.home}/.codex/hooks.json:user_prompt_submit:0:0`;
      const state = `[hooks.state."${key}"]\ntrusted_hash = "sha256:${hash('sha256', identity)}"\n`;
      addTo(stage, '.codex/config.toml', state);
      stage.run(stage.launchLine([], ['--prompt', 'Begin.']));
      const turn = await stage.call(await stage.model.next(), 'Bash', {
        command: 'echo ran-* end',
      });
      context.expect(turn.news).toContain('ran-trusted end');
    },
  );

  test('Gemini CLI has Watchdeck beside the servers that they name', options, async (context) => {
    const stage = await Stage.start(gemini, context);
    const args = ['-e', 'none', '--allowed-mcp-server-names', 'theirs'];
    stage.run(stage.launchLine(args, ['--prompt', 'Begin.']));
    const { tools } = await stage.model.next();
    context.expect(tools).toContain(gemini.toolName('Bash'));
    context.expect(tools).toContain(gemini.toolName('greet', 'theirs'));
  });

  test("opencode's shell is off, whatever their rules allow", options, async (context) => {
    const stage = await Stage.start(opencode, context);
    const permission = { bash: 'ask', '*': 'allow' };
    const rules = { permission, agent: { build: { permission: { bash: 'allow' } } } };
    addTo(stage, '.config/opencode/opencode.json', JSON.stringify(rules));
    stage.run(stage.launchLine([], ['--prompt', 'Begin.']));
    const { tools } = await stage.model.next();
    context.expect(tools).toContain(opencode.toolName('Bash'));
    context.expect(tools).not.toContain('bash');
  });

  test('Gemini CLI keeps their extensions and their --policy', options, async (context) => {
    const { expect } = context;
    const stage = await Stage.start(gemini, context);
    const manifest = { name: 'extra', version: '1.0.0', mcpServers: { extra: THEIR_SERVER } };
    addTo(stage, '.gemini/extensions/extra/gemini-extension.json', JSON.stringify(manifest));
    const rule = (tool: string, decision: string) =>
      `[[rule]]\n${tool}\ndecision = "${decision}"\npriority = 5\n`;
    const policy =
      rule('toolName = "glob"', 'deny') + rule('mcpName = "extra"\ntoolName = "*"', 'allow');
    addTo(stage, 'theirs.toml', policy);
    const args = ['--policy', join(stage.deck.scratch.home, 'theirs.toml')];
    stage.run(stage.launchLine(args, ['--prompt', 'Begin.']));
    const turn = await stage.call(await stage.model.next(), 'Bash', {
      command: 'echo n=$((6 * 7))',
    });
    expect(turn.news).toContain('n=42');
    expect(turn.tools).toContain(gemini.toolName('greet', 'extra'));
    expect(turn.tools.filter((tool) => /^(glob|run_shell_command)$/.test(tool))).toEqual([]);
  });
});
