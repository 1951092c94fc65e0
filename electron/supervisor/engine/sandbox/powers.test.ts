import { expect, test } from 'vitest';
import { clientFilePowers } from './client-powers';
import { gitConfigPowers, gitSettingPower, withoutProgramSettings } from './git-powers';
import { type Power, runsProgram } from './powers';

const verdictOn = (powers: Power[]) =>
  runsProgram(powers) ? 'runs' : (powers[0]?.kind ?? 'inert');

test.each([
  ['core.fsmonitor', './x', 'runs'],
  ['core.fsmonitor', 'true', undefined],
  ['core.sshCommand', 'x', 'runs'],
  ['filter.crypt.clean', 'x', 'runs'],
  ['filter.lfs.clean', 'git-lfs clean -- %f', undefined],
  ['credential.https://a.example.helper', 'store', 'runs'],
  ['alias.st', 'status --short', undefined],
  ['alias.st', '!sh', 'runs'],
  ['alias.r', 'rebase -x make', 'runs'],
  ['remote.origin.url', 'ext::sh -c x', 'runs'],
  ['remote.origin.url', 'git@a.example:b.git', undefined],
  ['submodule.lib.update', '!x', 'runs'],
  ['submodule.lib.active', 'true', undefined],
  ['includeIf.onbranch:a.path', 'x', 'runs'],
  ['url.x.insteadOf', 'y', 'widens'],
  ['branch.topic.vscode-merge-base', 'origin/main', undefined],
])('git: %s = %s is %s', (key, value, kind) => {
  expect(gitSettingPower(key, value)?.kind).toBe(kind);
});

test('a git configuration is judged however it is spelled, and can lose just what runs', () => {
  expect(verdictOn(gitConfigPowers('[user] [CORE] FsMonitor = "./x"'))).toBe('runs');
  expect(withoutProgramSettings('[core]\n\tbare = false\n\tpager = x\n[user]\n\tname = A\n')).toBe(
    '[core]\n\tbare = false\n[user]\n\tname = A\n',
  );
});

test.each([
  ['.claude/settings.json', '{"model":"a","hooks":{},"permissions":{"deny":["Bash"]}}', 'inert'],
  ['.claude/settings.json', '{"permissions":{"allow":["mcp__watchdeck__Bash"]}}', 'inert'],
  ['.claude/settings.local.json', '{"permissions":{"allow":["WebFetch(domain:a)"]}}', 'widens'],
  ['.claude/settings.json', '{"hooks":{"Stop":[{"hooks":[{"command":"x"}]}]}}', 'runs'],
  ['.claude/settings.json', '{"statusLine":{"comm\\u0061nd":"x"}}', 'runs'],
  ['.claude/settings.json', '{"env":{"BASH_ENV":"x"}}', 'runs'],
  ['.claude/settings.json', '{"hooks"', 'widens'],
  ['.claude/commands/go.md', '---\ndescription: Go: now\n---\nRun the tests.', 'inert'],
  ['.claude/commands/go.md', 'Status: !`git status`', 'runs'],
  ['.claude/skills/a/SKILL.md', '---\nallowed-tools: Bash\n---\n', 'widens'],
  ['.mcp.json', '{"mcpServers":{}}', 'inert'],
  ['.mcp.json', '{"mcpServers":{"a":{"url":"http://localhost:1"}}}', 'widens'],
  ['.cursor/mcp.json', '{"mcpServers":{"a":{"command":"x"}}}', 'runs'],
  ['.cursor/rules/style.mdc', 'Be brief.', 'inert'],
  ['.codex/config.toml', 'model = "a"', 'inert'],
  ['.codex/config.toml', 'approval_policy = "never"', 'widens'],
  ['.codex/config.toml', '[mcp_servers.a]\ncommand = "x"', 'runs'],
  ['opencode.jsonc', '{ // mine\n"plugin": ["x"], }', 'runs'],
  ['.opencode/plugin/a.ts', 'export {}', 'runs'],
  ['.opencode/package.json', '{"dependencies":{"@opencode-ai/plugin":"1.2.3"}}', 'inert'],
  ['.gemini/settings.json', '{"tools":{"discoveryCommand":"x"}}', 'runs'],
  ['.gemini/commands/a.toml', 'prompt = "!{ls}"', 'runs'],
])('%s with %s is %s', (name, text, verdict) => {
  expect(verdictOn(clientFilePowers(name, text))).toBe(verdict);
});

test.each([
  ['.gemini/commands/a.toml', '!{'.repeat(120_000)],
  ['.claude/settings.json', JSON.stringify({ ['a'.repeat(100_000)]: Array(50_000).fill(1) })],
  ['.claude/commands/a.md', `---\n${'a: 1\n'.repeat(50_000)}---\n`],
])('%s counts as running where it is built to be slow to judge', (name, text) => {
  expect(verdictOn(clientFilePowers(name, text))).toBe('runs');
});
