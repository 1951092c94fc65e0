import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createScratch } from '../../../testing/scratch';
import { installationRoot } from '../../runtime/installation';
import type { Launcher, LaunchSpec, ProcessEnd } from '../launch-spec';
import { TAKE_OVER } from './handover';
import { PosixProcess } from './posix-process';
import { WindowsProcess } from './windows-process';

const scratch = createScratch();
afterAll(() => scratch.remove());

const posix: Launcher = (spec, listener) => new PosixProcess(spec, listener);
/** taskkill is the one part that only Windows has. */
const windows: Launcher = (spec, listener) =>
  new WindowsProcess(spec, listener, (pid) => process.kill(pid, 'SIGKILL'));

function start(launch: Launcher, command: string, more: Partial<LaunchSpec> = {}) {
  const seen = { stdout: '', stderr: '', started: false };
  const { promise: ended, resolve } = Promise.withResolvers<ProcessEnd>();
  const spec = { argv: ['bash', '-c', command], cwd: scratch.workspace, env: scratch.env };
  const running = launch(
    { ...spec, stdio: 'merged', ...more },
    {
      started: () => {
        seen.started = true;
      },
      output: (stream, bytes) => {
        seen[stream] += bytes;
      },
      ended: resolve,
    },
  );
  const printed = (text: string) => expect.poll(() => seen.stdout).toContain(text);
  return { seen, ended, running, printed };
}

const exited = (code: number, leftovers = 0) => ({ kind: 'exited', code, leftovers });

function isAlive(pid: string) {
  const stat = `/proc/${Number(pid)}/stat`;
  return existsSync(stat) && !readFileSync(stat, 'utf8').includes(') Z ');
}

describe.each([
  ['macOS', posix],
  ['Windows', windows],
])('the launcher for %s, run on Linux', (_name, launch) => {
  test('gives the command its folder, its environment and no input', async () => {
    const env = { ...scratch.env, ODD: `it's "$HOME"\nhere` };
    const run = start(launch, 'pwd; echo "$ODD"; cat; echo "[$VITEST]"; exit 7', { env });
    expect(await run.ended).toEqual(exited(7));
    expect(run.seen.stdout).toBe(`${scratch.workspace}\n${env.ODD}\n[]\n`);
    expect(run.seen.started).toBe(true);
  });

  test('merges or splits the streams', async () => {
    const merged = start(launch, 'echo err >&2');
    const split = start(launch, 'echo out; echo err >&2', { stdio: 'split' });
    await Promise.all([merged.ended, split.ended]);
    expect(merged.seen).toMatchObject({ stdout: 'err\n', stderr: '' });
    expect(split.seen).toMatchObject({ stdout: 'out\n', stderr: 'err\n' });
  });

  test('delivers all the output before the ending, though it was paused', async () => {
    const run = start(launch, 'head -c 20000 /dev/zero');
    run.running.pause();
    await run.ended;
    expect(run.seen.stdout).toHaveLength(20_000);
  });

  test.each([
    [{ argv: ['no-such-program'] }, 'no-such-program was not found'],
    [{ cwd: join(scratch.root, 'gone') }, 'gone does not exist'],
    [{ argv: ['echo', 'a\0b'] }, 'NUL'],
    [{ argv: [] }, 'no program'],
  ])('names the cause of a failed launch: %j', async (more, cause) => {
    const run = start(launch, 'true', more);
    expect(await run.ended).toEqual({
      kind: 'launch_failed',
      cause: expect.stringContaining(cause),
    });
    expect(run.seen.started).toBe(false);
  });

  test('gives a terminal that takes input and a new size', async () => {
    const ask = 'stty size; read -r name </dev/tty; stty size; echo "hello $name"; read -r _';
    const run = start(launch, ask, { stdio: 'pty' });
    await run.printed('40 120');
    run.running.resize(90, 20);
    run.running.write(Buffer.from('deck\r'));
    await run.printed('20 90\r\nhello deck');
    run.running.write(Buffer.from('\r'));
    expect(await run.ended).toEqual(exited(0));
    run.running.resize(80, 24);
    run.running.write(Buffer.from('late'));
  });

  test.each(['merged', 'pty'] as const)('stops a command on %s', async (stdio) => {
    const run = start(launch, 'echo $$; exec sleep 600', { stdio });
    await run.printed('\n');
    run.running.stop();
    await run.ended;
    expect(isAlive(run.seen.stdout)).toBe(false);
  });
});

describe('the launcher for macOS, run on Linux', () => {
  test('tells a signal from an exit status that looks like one', async () => {
    expect(await start(posix, 'exit 143').ended).toEqual(exited(143));
    expect(await start(posix, 'kill -TERM $$').ended).toMatchObject({ signal: 'SIGTERM' });
  });

  test.each(['merged', 'pty'] as const)('lets a trap see an interrupt on %s', async (stdio) => {
    const loop = 'trap "exit 9" INT; echo ready; while :; do sleep 0.1; done';
    const run = start(posix, loop, { stdio });
    await run.printed('ready');
    run.running.interrupt();
    expect(await run.ended).toEqual(exited(9));
  });

  test('kills a command that ignores a stop', async () => {
    const run = start(posix, 'trap "" TERM; echo ready; sleep 600');
    await run.printed('ready');
    run.running.stop();
    expect(await run.ended).toMatchObject({ kind: 'signaled', signal: 'SIGKILL' });
  });

  test('ends and counts what a command leaves behind', async () => {
    const run = start(posix, 'sleep 600 & echo $!');
    expect(await run.ended).toEqual(exited(0, 1));
    expect(isAlive(run.seen.stdout)).toBe(false);
  });

  test('keeps the last output of a terminal', async () => {
    const runs = Array.from({ length: 10 }, () => start(posix, 'seq 3000', { stdio: 'pty' }));
    await Promise.all(runs.map((run) => run.ended));
    for (const run of runs) expect(run.seen.stdout).toMatch(/\r\n3000\r\n$/);
  });

  test('passes a large payload on descriptor 4', async () => {
    const run = start(posix, 'wc -c <&4', { payload: 'x'.repeat(1_000_000) });
    await run.ended;
    expect(Number(run.seen.stdout)).toBe(1_000_000);
  });

  test("keeps the command's environment from its wrapper", async () => {
    const wrapper = { argv: ['/bin/sh', '-c', `echo "wrapper [$MINE]"; ${TAKE_OVER}`] };
    const env = { ...scratch.env, MINE: 'yes' };
    const run = start(posix, 'echo "command [$MINE]"', { wrapper, env });
    await run.ended;
    expect(run.seen.stdout).toBe('wrapper []\ncommand [yes]\n');
  });

  test('passes any variable, also where sh is bash', async () => {
    const wrapper = { argv: ['/bin/bash', '--posix', '-c', TAKE_OVER] };
    const env = { ...scratch.env, UID: '501', 'odd.name': "it's" };
    const run = start(posix, '', { argv: ['printenv', 'UID', 'odd.name'], wrapper, env });
    expect(await run.ended).toEqual(exited(0));
    expect(run.seen.stdout).toBe("501\nit's\n");
  });

  test("does not take a wrapper's failure for the command's status", async () => {
    const run = start(posix, 'true', { wrapper: { argv: ['/bin/sh', '-c', 'exit 1'] } });
    expect(await run.ended).toMatchObject({ kind: 'launch_failed' });
  });

  test('takes its commands along when the supervisor is killed', async () => {
    const script = `
      const { PosixProcess } = require(${JSON.stringify(join(__dirname, 'posix-process.ts'))});
      const spec = { argv: ['/bin/sh', '-c', 'echo $$; exec sleep 600'], cwd: '/', env: {} };
      new PosixProcess({ ...spec, stdio: 'merged' }, {
        started() {}, ended() {}, output: (_, bytes) => console.log(String(bytes)),
      });`;
    const supervisor = spawn(process.execPath, ['--require', 'tsx/cjs', '-e', script], {
      cwd: installationRoot,
    });
    const pid = await new Promise<string>((resolve) =>
      supervisor.stdout.setEncoding('utf8').once('data', resolve),
    );
    expect(isAlive(pid)).toBe(true);
    supervisor.kill('SIGKILL');
    await expect.poll(() => isAlive(pid)).toBe(false);
  });
});

test('the launcher for Windows never runs a command that was meant to be confined', async () => {
  const run = start(windows, 'touch ran', { wrapper: { argv: [] } });
  expect(await run.ended).toMatchObject({ kind: 'launch_failed' });
  expect(existsSync(join(scratch.workspace, 'ran'))).toBe(false);
});
