import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { MAX_RESULT_BYTES } from '@shared/limits';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startIdentity } from '../supervisor/base/process/start-identity';
import { IDLE_CHECK_MS } from '../supervisor/engine/presence/idle-sessions';
import { RETIRE_AFTER_MS } from '../supervisor/engine/presence/presence';
import { AWAKE_LINGER_MS } from '../supervisor/features/status/status-board';
import { PRESUMED_TURN_MS } from '../supervisor/features/status/working-agents';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { waitFor } from '../supervisor/testing/wait-for';
import { Rig } from './testing/rig';

const UNTIL_GO = 'until [ -e go ]; do sleep 0.02; done';

async function start() {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock });
  const { executions } = rig.supervisor;
  return {
    rig,
    clock,
    go: () => writeFileSync(join(rig.scratch.workspace, 'go'), ''),
    printing: () =>
      waitFor(() => executions.allLive().find(({ record }) => record.output_bytes > 0)?.record),
    holder: (): number =>
      JSON.parse(readFileSync(join(rig.places.state, 'loopbacks', rig.sessionId), 'utf8')).pid,
  };
}

const shellRun = (rig: Rig, command: string) =>
  rig.call('shell', { action: 'run', input: { command } });

describe('searching output', () => {
  test('takes a fixed pattern as plain text, across colours', async () => {
    const rig = await Rig.start();
    await rig.bash(
      String.raw`printf 'error[E0308]: mismatched types\nassert 1 + 1 == 3\n\e[1mapp\e(B\e[m.config.js\n'`,
    );
    for (const pattern of ['error[E0308]: mismatched', 'assert 1 + 1 == 3', 'app.config.js']) {
      expect((await rig.call('SearchOutput', { pattern, fixed: true })).matches).toHaveLength(1);
      expect((await rig.call('SearchOutput', { pattern })).matches).toHaveLength(0);
    }
  });

  test('answers a glob that would backtrack for ever, and refuses a huge input', async () => {
    const rig = await Rig.start();
    await rig.bash('echo a');
    const glob = `${'{**,**}'.repeat(28)}Z`;
    expect(await rig.call('SearchOutput', { pattern: 'a', glob })).toMatchObject({ matches: [] });
    const keys = Object.fromEntries(Array.from({ length: 300_000 }, (_, key) => [`k${key}`, 1]));
    expect((await rig.call('Bash', keys)).text).toContain('more than 10000 fields');
  });
});

describe('a result', () => {
  test('says that the operator interrupted a command which then exited with 0', async () => {
    const { rig, printing } = await start();
    const result = rig.bash("trap 'exit 0' INT; echo ready; while :; do sleep 0.05; done");
    await rig.operator('executions.interrupt', { execution_id: (await printing()).execution_id });
    expect(await result).toMatchObject({
      ending: 'exited',
      exit_code: 0,
      text: expect.stringContaining('The operator interrupted it'),
    });
  });

  test('names the mode, where that let a waiting bypass run', async () => {
    const rig = await Rig.start();
    const result = rig.bash('true', {
      sandbox_permissions: 'require_escalated',
      justification: 'x',
    });
    await rig.nextCard();
    rig.supervisor.sessions.update(rig.sessionId, { mode: 'full-access' });
    rig.supervisor.executions.rejudge();
    expect((await result).text).toContain('UNCONFINED, with full access');
  });

  test('collapses redraws before it is cut', async () => {
    const rig = await Rig.start();
    const redraws = (count: number) => String.raw`printf '\r\e[32mstep %d\e[0m' $(seq ${count})`;
    expect(await rig.bash(redraws(5000))).toMatchObject({ output: 'step 5000', omitted_bytes: 0 });
    expect((await shellRun(rig, `${redraws(5000)} >&2`)).stderr).toBe('step 5000');
    expect((await rig.bash(`echo first; ${redraws(90_000)}`)).output).toMatch(
      /^first\n\n\[… \d+ bytes omitted …\]\nstep 90000$/,
    );
  });

  test('of shell names a workspace that was replaced by a link', async () => {
    const rig = await Rig.start();
    const { workspace, home } = rig.scratch;
    renameSync(workspace, `${workspace}.old`);
    symlinkSync(home, workspace);
    expect((await shellRun(rig, 'true')).text).toContain(
      `${workspace} has been replaced by a link`,
    );
  });

  test('of shell uses all its room', async () => {
    const rig = await Rig.start();
    const printing = (count: number) => shellRun(rig, `head -c ${count} /dev/zero | tr '\\0' x`);
    expect(await printing(30_000)).toMatchObject({ stdout: 'x'.repeat(30_000), omitted_bytes: 0 });
    for (const { text } of [
      await printing(90_000),
      await shellRun(rig, 'seq 99999; seq 99999 >&2'),
    ]) {
      expect(Buffer.byteLength(text)).toBeGreaterThan(36_000);
      expect(Buffer.byteLength(text)).toBeLessThan(MAX_RESULT_BYTES);
    }
  });

  test.each([3_600_000, -3_600_000])(
    'keeps its duration when the clock jumps %d ms',
    async (by) => {
      const { rig, clock, go, printing } = await start();
      const result = rig.bash(`echo ready; ${UNTIL_GO}`);
      await printing();
      clock.advance(700);
      clock.jump(by);
      expect((await rig.call('ListExecutions')).executions[0].wall_ms).toBe(700);
      go();
      expect((await result).wall_ms).toBe(700);
    },
  );

  test('is tagged under the static scan, whose refusals advise only a grant that can be had', async () => {
    const rig = await Rig.start();
    const { sandbox, sessions } = rig.supervisor;
    vi.spyOn(sandbox, 'health', 'get').mockReturnValue({ ...sandbox.health, available: false });
    sessions.update(rig.sessionId, { mode: 'full-access', tier_pinned: true });
    const tag = '[sandbox:workspace-write enforcement=partial] ok';
    expect((await rig.bash('true')).text).toContain(tag);
    expect((await shellRun(rig, 'true')).text).toContain(tag);
    expect((await rig.bash('false')).text).not.toContain(tag);
    const refused = await rig.bash(`touch ${join(rig.places.config, 'config.yml')}`);
    expect(refused.text).toContain('No grant lets that write through');
    expect(refused.text).not.toContain('additional_permissions');
    expect((await rig.bash('touch .claude')).text).toContain('additional_permissions');
  });

  test('lists a service of the host that an earlier command opened', async () => {
    const rig = await Rig.start();
    const server = createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const opening = rig.bash('true', {
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { network: [`localhost:${port}`] },
      justification: 'x',
    });
    await rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
    await opening;
    expect(await rig.bash(`cat </dev/tcp/127.0.0.1/${port}`)).toMatchObject({
      output: 'hello',
      sandbox: { network: [`localhost:${port}`] },
      text: expect.stringContaining(`network to localhost:${port}`),
    });
  });

  test("names the loss of the session's loopback, and asks for no grant", async () => {
    const { rig, printing, holder } = await start();
    void rig.bash(`echo serving; ${UNTIL_GO}`).catch(() => {});
    const { execution_id } = await printing();
    const pid = holder();
    process.kill(pid, 'SIGKILL');
    await waitFor(() => !existsSync(`/proc/${pid}/ns/net`));
    expect((await rig.bash('cat </dev/tcp/127.0.0.1/8123')).hints).toEqual([
      { kind: 'loopback_lost', text: expect.stringContaining(execution_id) },
    ]);
  });
});

describe('a monitor', () => {
  const watch = (rig: Rig, command: string) =>
    rig.call('Monitor', { command, description: 'test', timeout_ms: 600_000 });

  test('that wrote only to stderr says so as it expires', async () => {
    const { rig, clock, printing } = await start();
    const { execution_id } = await watch(rig, `echo no such log >&2; ${UNTIL_GO}`);
    await printing();
    clock.advance(600_000);
    await rig.finished(execution_id);
    const { notices } = await rig.call('Wait', { timeout_ms: 0 });
    expect(notices).toMatchObject([
      { kind: 'expired', text: expect.stringMatching(/wrote to stderr.*\nno such log\n/s) },
    ]);
  });

  test('lets the machine sleep, but a turn does not', async () => {
    const { rig, clock } = await start();
    const { status, sessions, mailbox, wakeUps } = rig.supervisor;
    const isAwakeAfter = (ms: number): boolean => {
      clock.advance(ms);
      return status.current.keep_awake;
    };
    await watch(rig, UNTIL_GO);
    expect(isAwakeAfter(10_000)).toBe(false);

    const root = { sessionId: rig.sessionId, owner: '/root' };
    mailbox.post(root, { kind: 'events', wakes: true, text: 'an event' });
    await wakeUps.next(rig.sessionId, 'test', new AbortController().signal);
    expect(isAwakeAfter(PRESUMED_TURN_MS - 1)).toBe(true);
    await rig.call('ListExecutions');
    expect(isAwakeAfter(PRESUMED_TURN_MS - 1)).toBe(true);
    expect(isAwakeAfter(1 + AWAKE_LINGER_MS)).toBe(false);

    sessions.update(rig.sessionId, { agent_state: 'working' });
    expect(isAwakeAfter(2 * PRESUMED_TURN_MS)).toBe(true);
    sessions.update(rig.sessionId, { agent_state: 'finished' });
    expect(isAwakeAfter(AWAKE_LINGER_MS)).toBe(false);
  });
});

test.each([
  ['has been idle for an hour', RETIRE_AFTER_MS],
  ['has lost its workspace', IDLE_CHECK_MS],
])('a session with no client lets go of its holder and temp folder once it %s', async (_, wait) => {
  const { rig, clock, holder } = await start();
  const temp = (await rig.bash('echo -n $TMPDIR')).output;
  const pid = holder();
  expect(startIdentity(pid)).toBeDefined();
  if (wait === IDLE_CHECK_MS) rmSync(rig.scratch.workspace, { recursive: true });
  clock.advance(wait - 1);
  await rig.operator('system.hello', {});
  expect(existsSync(temp)).toBe(true);
  clock.advance(1);
  await waitFor(() => !existsSync(temp) && !existsSync(`/proc/${pid}/ns/net`));
  expect(rig.supervisor.sessions.isOpen(rig.sessionId)).toBe(true);
});

test("a new task with a removed one's name has no runs, unlike one that is pasted back", async () => {
  const rig = await Rig.start();
  const { tasks } = rig.supervisor;
  const task = { name: 'nightly', workspace: rig.scratch.workspace, command: 'true' };
  const save = (...entries: object[]) => {
    writeFileSync(tasks.file.path, JSON.stringify({ tasks: entries }));
    tasks.file.reload();
  };
  tasks.add(task);
  await tasks.run('nightly', true);
  save();
  save(task);
  expect(tasks.runs('nightly', 10)).toHaveLength(1);
  save();
  save({ ...task, command: 'echo other' });
  expect(tasks.runs('nightly', 10)).toEqual([]);

  await tasks.run('nightly', true);
  tasks.remove('nightly');
  expect(tasks.add({ ...task, command: 'echo other' }).last_run).toBeUndefined();
});
