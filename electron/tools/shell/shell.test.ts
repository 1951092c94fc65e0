import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_ERROR_RESULT_BYTES, MAX_RESULT_BYTES } from '@shared/limits';
import { describe, expect, test } from 'vitest';
import { condaTool } from '../../../build/testing/tools';
import { AgentClient } from '../../gateway/agent-client';
import { ManualClock } from '../../supervisor/testing/manual-clock';
import { waitFor } from '../../supervisor/testing/wait-for';
import { Rig, type RigOptions } from '../testing/rig';

const CEILING = 'WATCHDECK_TOOL_TIMEOUT_MAX_SECONDS';

async function start(options?: RigOptions) {
  const rig = await Rig.start(options);
  const shell = async (action: string, input: object = {}) => {
    const { text, isError, ...facts } = await rig.call('shell', {
      action,
      input,
      reasoning: 'test',
    });
    expect(JSON.parse(text)).toEqual(facts);
    expect(Buffer.byteLength(text)).toBeLessThan(MAX_RESULT_BYTES);
    expect(isError).toBe(facts.status === 'error');
    if (isError) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MAX_ERROR_RESULT_BYTES);
    return facts;
  };
  const run = (command: string, more = {}) => shell('run', { command, ...more });
  const printing = () =>
    waitFor(() =>
      rig.supervisor.executions.allLive().find(({ record }) => record.output_bytes > 0),
    );
  return { rig, shell, run, printing };
}

describe('run', () => {
  test('keeps the streams apart, and says ok even of a command that failed', async () => {
    const { run } = await start();
    const nulls = { timeout: null, working_dir: null, async: null, reminder: null };
    const passed = await run('echo out; echo err >&2', nulls);
    expect(passed).toMatchObject({
      status: 'ok',
      exit_code: 0,
      ok: true,
      command_status: 'success',
    });
    expect(passed).toMatchObject({ stdout: 'out\n', stderr: 'err\n' });
    expect(passed).not.toHaveProperty('warning');
    const failed = await run('echo password=hunter2hunter2 >&2; exit 3');
    expect(failed).toMatchObject({
      status: 'ok',
      exit_code: 3,
      ok: false,
      command_status: 'failed',
    });
    expect(failed.warning).toMatch(/code 3.*password=\[redacted\]$/);
  });

  test('warns of a traceback and a missing module at exit 0', async () => {
    const { run } = await start();
    const result = await run('python3 -c "import no_such_module" || true');
    expect(result).toMatchObject({
      ok: true,
      warning: expect.stringMatching(/traceback.*no_such_module/),
    });
  });

  test('gives both ends of both long streams, and counts the rest', async () => {
    const { run } = await start();
    const { stdout, stderr, omitted_bytes, output_bytes } = await run('seq 100000; seq 200000 >&2');
    expect(stdout).toMatch(/^1\n2\n.*omitted.*\n100000\n$/s);
    expect(stderr).toMatch(/^1\n2\n.*omitted.*\n200000\n$/s);
    const shown = (stdout + stderr).replace(/\n\[… \d+ bytes omitted …\]\n/g, '');
    expect(shown.length + omitted_bytes).toBe(output_bytes);
    expect((await run('head -c 40000 /dev/zero')).omitted_bytes).toBeGreaterThan(0);
  });

  test('keeps working_dir inside the workspace, links included', async () => {
    const { rig, run } = await start();
    const { workspace, home } = rig.scratch;
    mkdirSync(join(workspace, 'sub'));
    symlinkSync(home, join(workspace, 'link'));
    expect(await run('pwd', { working_dir: 'sub' })).toMatchObject({
      stdout: `${workspace}/sub\n`,
    });
    for (const working_dir of ['..', home, 'link']) {
      expect(await run('pwd', { working_dir })).toMatchObject({
        message: expect.stringContaining('outside'),
      });
    }
  });

  test('stays whole JSON within its limit, whatever an error quotes', async () => {
    const { rig, run } = await start();
    expect(await run('pwd', { working_dir: '\x01'.repeat(4000) })).toMatchObject({
      error: { code: 'invalid_input', message: expect.stringContaining('a folder that exists') },
    });
    const call = run('true', { sandbox_permissions: 'require_escalated', justification: 'test' });
    const note = '🐢'.repeat(1000);
    await rig.operator('approvals.deny', { id: (await rig.nextCard()).id, note });
    expect(await call).toMatchObject({ ending: 'denied', message: expect.stringContaining('🐢') });
  });

  test('times out at 30 s with its partial output, and suggests rg after a broad scan', async () => {
    const clock = new ManualClock();
    const { run, printing } = await start({ clock });
    const call = run('echo partial; sleep 600; find / -name x');
    const live = await printing();
    clock.advance(29_999);
    expect(live.record.state).toBe('running');
    clock.advance(1);
    expect(await call).toMatchObject({
      status: 'error',
      ending: 'timed_out',
      stdout: 'partial\n',
      message: expect.stringMatching(/30 s.*rg --files/),
    });
  });

  test("hands back a job past the connection's budget, which keeps its timeout", async () => {
    const clock = new ManualClock();
    const { rig, shell, run, printing } = await start({ clock });
    const call = run('echo partial; sleep 600', { timeout: 100 });
    await printing();
    clock.advance(45_000);
    const { status, job_id } = await call;
    expect(status).toBe('ok');
    expect(await shell('poll', { job_id })).toMatchObject({ status: 'running' });
    clock.advance(55_000);
    await rig.finished(job_id);
    const polled = await shell('poll', { job_id });
    expect(polled).toMatchObject({ status: 'error', ending: 'timed_out', stdout: 'partial\n' });
    expect(polled.message).not.toContain('rg --files');
  });

  test('hands back a job while its card is open', async () => {
    const { rig, shell, run } = await start();
    const attachment = { workspace: '', session_id: rig.sessionId, budget_ms: 250 };
    rig.client = await AgentClient.attach(rig.places, attachment);
    const bypass = { sandbox_permissions: 'require_escalated', justification: 'test' };
    const { job_id, state, boundary } = await run('echo allowed', bypass);
    expect(state).toBe('awaiting_approval');
    expect(boundary).toBeUndefined();
    await rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
    await rig.finished(job_id);
    expect(await shell('poll', { job_id })).toMatchObject({
      status: 'done',
      stdout: 'allowed\n',
      boundary: 'UNCONFINED, by an approved bypass',
    });
  });
});

test('the ceiling is read on every call, with its floor and fallbacks', async () => {
  const { rig, run } = await start();
  const ceilings = {
    '': 120,
    soon: 120,
    '-5': 120,
    '0': 120,
    Infinity: 120,
    '5': 30,
    '300.5': 300.5,
  };
  for (const [value, ceiling] of Object.entries(ceilings)) {
    rig.scratch.env[CEILING] = value;
    expect(await run('true', { timeout: ceiling })).toMatchObject({ ok: true });
    expect((await run('true', { timeout: ceiling + 0.1 })).message).toMatch(/ceiling.*async/);
  }
});

test("a job's one reminder says only that it may be running, and completion takes it back", async () => {
  const clock = new ManualClock();
  const { rig, run } = await start({ clock });
  const mail = async () => (await rig.call('ListExecutions')).notices;
  const first = await run('sleep 600', { async: true });
  const second = await run('until [ -e go ]; do sleep .05; done', { async: true, reminder: 2000 });
  await rig.restart();
  clock.advance(1_799_999);
  expect(await mail()).toEqual([]);
  clock.advance(1);
  const text = expect.stringContaining('may still be running');
  expect(await mail()).toMatchObject([{ kind: 'reminder', execution_id: first.job_id, text }]);

  clock.advance(200_000);
  writeFileSync(join(rig.scratch.workspace, 'go'), '');
  await rig.finished(second.job_id);
  clock.advance(3_600_000);
  expect(await mail()).toMatchObject([{ kind: 'completion', execution_id: second.job_id }]);
});

describe('settings', () => {
  test('gives the seven rows, with the policy redacted', async () => {
    const { rig, shell } = await start();
    const { settings } = await shell('settings');
    expect(settings.map((row) => [row.key, row.current, row.default, row.configurable])).toEqual([
      ['shell_kind', 'posix', null, true],
      ['sync_timeout_default_seconds', 30, 30, false],
      ['sync_timeout_max_seconds', 120, 120, true],
      ['result_max_chars', 50_000, 50_000, false],
      ['async_default', false, false, false],
      ['async_reminder_default_seconds', 1800, 1800, false],
      ['command_policy', '<redacted>', '<redacted>', true],
    ]);
    expect(Object.keys(settings[0])).toEqual([
      'key',
      'current',
      'default',
      'configurable',
      'comment',
    ]);
    expect(await shell('settings', { timeout: 5 })).toMatchObject({ status: 'error' });

    const kindWith = async (value: string) => {
      rig.scratch.env.WATCHDECK_SHELL = value;
      const [{ current, source }] = (await rig.operator('settings.shell', {})).settings;
      return [current, source];
    };
    expect(await kindWith('PowerShell')).toEqual(['powershell', 'WATCHDECK_SHELL']);
    expect(await kindWith('fish')).toEqual(['posix', 'discovery']);
  });

  test('passes over an unknown shell_kind with an alert, and keeps the rest of the file', async () => {
    const { rig, shell } = await start({ config: 'shell_kind: bogus\nmax_running: 3' });
    rig.scratch.env.WATCHDECK_SHELL = 'cmd';
    expect((await shell('settings')).settings[0].current).toBe('cmd');
    expect(rig.supervisor.services.config.current.max_running).toBe(3);
    expect(rig.supervisor.status.current.alerts).toContainEqual(
      expect.objectContaining({ text: expect.stringContaining('shell_kind "bogus"') }),
    );
  });

  test('points from each row to its section of the manual', async () => {
    const { shell } = await start();
    for (const { key, comment } of (await shell('settings')).settings) {
      const topic = /settings#\w+/.exec(comment)?.[0];
      expect((await shell('manual', { topic })).content).toContain(`## ${key}\n`);
    }
  });

  test('gives no row at all where the configuration is unknown', async () => {
    const { shell } = await start({ config: 'mode: fish' });
    const result = await shell('settings');
    expect(result.error.code).toBe('SETTINGS_UNAVAILABLE');
    expect(result).not.toHaveProperty('settings');
  });
});

test('the manual routes to five topics, and bad input is an error in JSON', async () => {
  const { shell } = await start();
  const { content } = await shell('manual');
  const topics = [...content.matchAll(/\| `([a-z-]+)` \|$/gm)].map((match) => match[1]);
  expect(topics).toHaveLength(5);
  for (const topic of topics) expect(await shell('manual', { topic })).toMatchObject({ topic });
  expect(await shell('manual', { topic: 'Debugging and cleanup' })).toMatchObject({
    topic: 'debugging-cleanup',
  });
  expect((await shell('manual', { topic: 'cooking' })).message).toContain('async-jobs');
  expect((await shell('poll', { job_id: 'nosuch' })).message).toContain('nosuch');
  expect((await shell('poll', { job_id: 'x', command: 'ls' })).message).toContain('"command"');
  expect((await shell('launch')).message).toContain('action');
});

test('PowerShell runs confined, and cannot slip past a rule', { timeout: 600_000 }, async () => {
  const bin = await condaTool('powershell', '7.6.6');
  const { rig, run } = await start({ config: 'shell_kind: PowerShell' });
  Object.assign(rig.scratch.env, {
    PATH: `${bin}:${rig.scratch.env.PATH}`,
    WATCHDECK_SHELL: 'posix',
  });
  const patient = { timeout: 120 };
  expect(await run('1..3 | ForEach-Object { $_ * 2 }; sh -c "exit 7"', patient)).toMatchObject({
    stdout: '2\n4\n6\n',
    exit_code: 7,
  });
  expect(await run(`Set-Content ${rig.scratch.home}/made x`, patient)).toMatchObject({
    exit_code: 1,
    stderr: expect.stringContaining('Read-only'),
  });

  await rig.operator('rules.add', { action: 'deny', pattern: 'git push *' });
  const call = run('& ("g" + "it") push');
  await rig.operator('approvals.deny', { id: (await rig.nextCard()).id });
  expect(await call).toMatchObject({ status: 'error', ending: 'denied' });
});
