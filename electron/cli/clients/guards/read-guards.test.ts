import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ClientName } from '@shared/clients';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../supervisor/testing/scratch';
import { readGuards } from './read-guards';

/** A name that starts with `~/` is under HOME, and any other in the workspace. */
function read(client: ClientName, files: Record<string, string | object>, start: object = {}) {
  const scratch = createScratch();
  onTestFinished(() => scratch.remove());
  const { home, workspace } = scratch;
  for (const [name, content] of Object.entries(files)) {
    const path = name.startsWith('~/') ? join(home, name.slice(2)) : join(workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
  const defaults = { args: [], env: { HOME: home }, workspace, isLaunched: true };
  const { guards, notCarried } = readGuards(client, { ...defaults, ...start });
  const shell = guards.shell.map(({ action, pattern }) => `${action} ${pattern}`);
  return { ...guards, shell, notCarried, home, workspace };
}

test("Claude Code's rules come from every layer, denials first", () => {
  const { shell, paths, home, workspace } = read(
    'claude',
    {
      '~/.claude/settings.json': {
        permissions: { ask: ['Bash(git push:*)'], allow: ['Bash(rm *)'] },
      },
      '.claude/settings.json': {
        permissions: { deny: ['Read(.env)', 'Edit(/dist/)', 'WebFetch'] },
      },
      '.claude/settings.local.json': {
        permissions: { deny: ['Bash(curl * | sh)', 'Read(~/a/*.pem)'] },
      },
    },
    {
      args: [
        '--disallowedTools',
        'Write',
        'Bash(npm run a,b)',
        '--settings={"permissions":{"deny":["Bash(rm:*)"]}}',
      ],
    },
  );
  expect(shell).toEqual(['deny curl * | sh', 'deny rm *', 'deny npm run a,b', 'ask git push *']);
  expect(paths).toMatchObject([
    { access: 'read', folder: workspace, glob: '**/.env' },
    { access: 'write', folder: workspace, glob: 'dist' },
    { access: 'read', folder: home, glob: 'a/*.pem' },
  ]);
});

test.for([
  [
    'claude',
    '~/.claude/settings.json',
    { permissions: { deny: ['Bash'] } },
    { permissions: { deny: ['Bash'], allow: ['mcp__watchdeck'] } },
  ],
  [
    'codex',
    '~/.codex/config.toml',
    'features.shell_tool = false',
    'features.shell_tool = false\n[mcp_servers.watchdeck]',
  ],
  [
    'opencode',
    'opencode.json',
    { permission: { bash: 'deny' } },
    { permission: { bash: 'deny' }, mcp: { watchdeck: {} } },
  ],
  [
    'gemini',
    '~/.gemini/settings.json',
    { tools: { exclude: ['run_shell_command'] } },
    { tools: { exclude: ['run_shell_command'] }, mcpServers: { watchdeck: {} } },
  ],
] as const)(
  '%s gains no shell that it is denied, unless by the permanent set-up',
  ([client, name, denied, setUp]) => {
    expect(read(client, { [name]: denied }).shell).toEqual(['deny *']);
    expect(read(client, { [name]: setUp }).shell).toEqual([]);
    expect(read(client, { [name]: denied }, { isLaunched: false }).shell).toEqual([]);
  },
);

test("Codex's rules are read from Starlark, and code is named as not carried", () => {
  const rules = `
# prefix_rule(pattern = ["commented"], decision = "forbidden")
GIT = ["git", ["push", 'send mail']]
prefix_rule(pattern = ["gh"], decision = "prompt", justification = """Ask # first""")
prefix_rule(
    pattern = GIT,
    decision = "forbidden",
)
prefix_rule(pattern = ["ls"])`;
  const code = 'for name in ["a"]:\n  prefix_rule(pattern = [name], decision = "forbidden")';
  const { shell, notCarried } = read('codex', {
    '~/.codex/rules/a.rules': rules,
    '.codex/rules/b.rules': code,
  });
  expect(shell).toEqual(['deny git push *', "deny git 'send mail' *", 'ask gh *']);
  expect(notCarried).toEqual([expect.stringMatching(/b\.rules makes with code/)]);
});

test("Codex's read-only mode is found wherever it is set, and a project cannot lift it", () => {
  const isReadOnly = (files, ...args) => read('codex', files, { args }).read_only !== undefined;
  const own = { '~/.codex/config.toml': 'sandbox_mode = "read-only"' };
  const profile = { '~/.codex/config.toml': '[profiles.safe]\nsandbox_mode = "read-only"' };
  expect(isReadOnly({}, '-s', 'read-only')).toBe(true);
  expect(isReadOnly({}, '-c', 'sandbox_mode=read-only')).toBe(true);
  expect(isReadOnly(profile, '--profile=safe')).toBe(true);
  expect(isReadOnly({ ...own, '.codex/config.toml': 'sandbox_mode = "workspace-write"' })).toBe(
    true,
  );
  expect(isReadOnly(profile)).toBe(false);
  expect(isReadOnly(own, '--sandbox=workspace-write')).toBe(false);
});

test("opencode's last match comes first, and an agent's rules need the plugin", () => {
  const files = {
    '~/.config/opencode/opencode.json': { permission: { bash: { '*': 'ask', 'git *': 'allow' } } },
    'opencode.json': {
      permission: { bash: { 'git push*': 'deny' } },
      agent: { review: { tools: { bash: false } } },
    },
  };
  const general = ['deny git push*', 'allow git *', 'ask *'];
  expect(read('opencode', files)).toMatchObject({ shell: ['deny *', ...general], notCarried: [] });
  expect(read('opencode', files, { args: ['--pure'] })).toMatchObject({
    shell: general,
    notCarried: [expect.stringContaining('"review"')],
  });
});

test("Gemini CLI's rules go by priority, and its shell hooks are named as not carried", () => {
  const rule = (fields: string) =>
    `[[rule]]\ntoolName = "run_shell_command"\n${fields.replaceAll('; ', '\n')}\n`;
  const { shell, notCarried } = read('gemini', {
    '~/.gemini/policies/a.toml': [
      rule('decision = "ask_user"; priority = 1'),
      rule('commandPrefix = ["git", "ls"]; decision = "allow"; priority = 2'),
      rule('commandRegex = "git (push|reset)"; decision = "deny"; priority = 3'),
      rule('commandPrefix = "rm"; decision = "allow"; priority = 9; modes = ["yolo"]'),
    ].join(''),
    '~/.gemini/settings.json': { hooks: { BeforeTool: [{ matcher: 'run_shell_command' }] } },
  });
  expect(shell).toEqual(['deny git (push|reset)', 'allow git *', 'allow ls *', 'ask *']);
  expect(notCarried).toEqual([expect.stringContaining('run_shell_command hooks')]);
});

test('a file that cannot be read is named, and the others still count', () => {
  const { shell, notCarried } = read('claude', {
    '~/.claude/settings.json': '{"permissions": ',
    '.claude/settings.json': { permissions: { deny: ['Bash(rm *)'] } },
  });
  expect(shell).toEqual(['deny rm *']);
  expect(notCarried).toEqual([expect.stringMatching(/settings\.json, which could not be read/)]);
});
