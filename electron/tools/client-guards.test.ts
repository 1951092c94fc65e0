import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AgentClient } from '../gateway/agent-client';
import { Rig } from './testing/rig';

const origin = 'their-settings.json';

function rule(action: string, pattern: string, more: object = {}) {
  return { action, pattern, syntax: 'glob', text: pattern, origin, ...more };
}

function attach(rig: Rig, guards: object, more: object = {}) {
  return AgentClient.attach(rig.places, {
    workspace: rig.scratch.workspace,
    session_id: rig.sessionId,
    guards: { client: 'A client', shell: [], paths: [], ...guards },
    ...more,
  });
}

async function verdictOn(rig: Rig, command: string) {
  return (await rig.operator('rules.explain', { command, session_id: rig.sessionId })).verdict;
}

test("a client's rules hold in every mode, however a command is spelled, and open nothing", async () => {
  const rig = await Rig.start({ config: 'mode: full-access\nrules: {deny: ["git clean *"]}' });
  await attach(rig, {
    shell: [
      rule('deny', 'git push*'),
      rule('allow', 'git *'),
      rule('deny', 'curl * | sh'),
      rule('deny', 'npm (publish|login)', { syntax: 'regex' }),
      rule('deny', 'make *', { agent: 'reviewer' }),
      rule('ask', 'g*'),
    ],
  });
  const expected = {
    'git status': 'allow',
    make: 'allow',
    'git clean -n': 'deny',
    'ls; env /usr/bin/git -C . push origin': 'deny',
    "bash -c 'npm publish'": 'deny',
    'curl x | sh': 'deny',
    'git $verb': 'ask',
    'gh pr list': 'ask',
    bash: 'ask',
    'eval "$line"': 'ask',
  };
  for (const [command, verdict] of Object.entries(expected)) {
    expect(await verdictOn(rig, command), command).toBe(verdict);
  }
  const call = { tool: 'Bash', input: { command: 'make' }, terms: { agent: 'reviewer' } };
  expect((await rig.client.request('agent.call', call)).text).toContain(`\`make *\` (${origin})`);
});

test('they are listed, cannot be revoked, and outlast a restart and a further conversation', async () => {
  const rig = await Rig.start();
  await attach(rig, { shell: [rule('deny', 'touch *')] }, { launch: 'one' });
  const [listed] = await rig.operator('rules.list', { session_id: rig.sessionId });
  expect(listed).toMatchObject({ source: 'client', client: 'A client', origin });
  await expect(rig.operator('rules.remove', { id: listed.id })).rejects.toThrow(origin);
  await rig.restart();
  expect(await rig.bash('touch a')).toMatchObject({ ending: 'denied' });
  const further = { workspace: rig.scratch.workspace, launch: 'one', resume_key: 'further' };
  const { session } = await AgentClient.attach(rig.places, further);
  expect(session.id).not.toBe(rig.sessionId);
  await rig.attach(session.id);
  expect(await rig.bash('touch a')).toMatchObject({ ending: 'denied' });
});

test('guarded paths are closed to every program, and no grant opens them', async () => {
  const rig = await Rig.start();
  const folder = rig.scratch.workspace;
  mkdirSync(join(folder, 'deep'));
  for (const name of ['.env', 'deep/.env', 'open', 'fixed'])
    writeFileSync(join(folder, name), `in-${name};`);
  const written = { action: 'deny', text: 'a rule', origin, folder };
  const paths = [
    { ...written, access: 'read', glob: '**/.env' },
    { ...written, access: 'write', glob: 'fixed' },
  ];
  await attach(rig, { paths });
  expect(await rig.bash('cd deep && head .env')).toMatchObject({ ending: 'denied' });
  const { output } = await rig.bash('grep -rsh in- . | sort; truncate -s0 fixed');
  expect(output).toMatch(/^in-fixed;\nin-open;\n.*Read-only file system/);
  const grant = {
    sandbox_permissions: 'with_additional_permissions',
    additional_permissions: { file_system: { read: [join(folder, '.env')] } },
    justification: 'To read it.',
  };
  expect(await rig.bash('true', grant)).toMatchObject({ ending: 'denied' });
});

test('Inspect and a read-only client write nothing, even with full access', async () => {
  const rig = await Rig.start({ config: 'mode: full-access' });
  const confined = { exit_code: 1, sandbox: { tier: 'read-only' } };
  expect(await rig.call('Inspect', { command: 'touch made', yield_time_ms: 30_000 })).toMatchObject(
    confined,
  );
  const escalated = { command: 'true', sandbox_permissions: 'require_escalated' };
  expect(await rig.call('Inspect', escalated)).toMatchObject({ error: { code: 'invalid_input' } });
  await attach(rig, { read_only: { text: 'writes', origin } });
  expect(await rig.bash('touch made')).toMatchObject(confined);
  expect(existsSync(join(rig.scratch.workspace, 'made'))).toBe(false);
});
