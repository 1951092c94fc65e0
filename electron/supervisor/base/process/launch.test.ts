import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '@shared/limits';
import { describe, expect, test } from 'vitest';
import { createWorld } from '../../engine/sandbox/testing/world';
import { launch } from './launch';
import { launchCollecting } from './launch-collecting';
import type { LaunchSpec } from './launch-spec';
import { uniqueSleep } from './testing/processes';
import { launchFromAnotherProcess } from './testing/separate-launcher';

const exited = (code: number, leftovers = 0) => ({ kind: 'exited', code, leftovers });
const signaled = (signal: string) => ({ kind: 'signaled', signal, leftovers: 0 });

describe.each([
  { name: 'confined', direct: false },
  { name: 'direct', direct: true },
])('a $name command', ({ direct }) => {
  test('keeps exit codes and signals apart', async () => {
    const world = await createWorld();
    const endOf = async (command: string) => (await world.run(command, { direct })).end;
    expect(await endOf('exit 143')).toEqual(exited(143));
    expect(await endOf('kill -TERM $$')).toEqual(signaled('SIGTERM'));
    expect(await endOf('exit 130')).toEqual(exited(130));
    expect(await endOf('kill -INT $$')).toEqual(signaled('SIGINT'));
  });

  test('has real pipes, no input, default signals and no stray descriptor', async () => {
    const world = await createWorld();
    const terminal = await world.start('read', { direct, stdio: 'pty' });
    const outputOf = async (command: string) => (await world.run(command, { direct })).output;
    expect(await outputOf('echo a >/dev/stderr; echo b | tee /dev/stdout')).toBe('a\nb\nb\n');
    expect(await outputOf('echo needle > f; rg needle')).toBe('f:needle\n');
    expect(await outputOf('ls /proc/$$/fd; true')).toBe('0\n1\n2\n');
    expect(await outputOf('grep -E "^Sig(Blk|Ign)" /proc/self/status')).toMatch(
      /^SigBlk:\t0+\nSigIgn:\t0+\n$/,
    );
    terminal.process.stop();
  });

  test('can keep stderr apart, and read a payload of any size', async () => {
    const world = await createWorld();
    const spec = await world.specOf('wc -c <&4; echo oops >&2', { direct, stdio: 'split' });
    const streams = { stdout: '', stderr: '' };
    await new Promise((ended) =>
      launch(
        { ...spec, payload: 'x'.repeat(MIB) },
        {
          started: () => {},
          output: (stream, bytes) => {
            streams[stream] += bytes;
          },
          ended,
        },
      ),
    );
    expect(streams).toEqual({ stdout: `${MIB}\n`, stderr: 'oops\n' });
  });

  test('ends and counts what the shell leaves behind', async () => {
    const world = await createWorld();
    const sleep = uniqueSleep();
    const command = `nohup ${sleep.command} >/dev/null 2>&1 & ${sleep.command} & echo done`;
    expect(await world.run(command, { direct })).toMatchObject({
      end: exited(0, 2),
      output: 'done\n',
    });
    expect(sleep.count()).toBe(0);
    expect((await world.run('true & true & wait', { direct })).end).toEqual(exited(0));
  });

  test('is stopped whole, with a child in a session of its own', async () => {
    const world = await createWorld();
    const sleep = uniqueSleep();
    const run = await world.start(`setsid ${sleep.command} & ${sleep.command}; true`, { direct });
    await expect.poll(sleep.count).toBe(2);
    run.process.stop();
    expect(await run.ended).toEqual(signaled('SIGTERM'));
    expect(sleep.count()).toBe(0);
  });

  test('gets SIGTERM first, and SIGKILL if it stays', async () => {
    const world = await createWorld();
    const sleep = uniqueSleep();
    const stubborn = `(trap '' TERM; ${sleep.command}) | cat`;
    const run = await world.start(`trap 'echo asked' TERM; ${stubborn} & wait`, { direct });
    await expect.poll(sleep.count).toBe(1);
    run.process.stop();
    expect((await run.result).output).toContain('asked');
    expect(sleep.count()).toBe(0);
  });

  test('dies with the process that launched it', async () => {
    const world = await createWorld();
    const sleep = uniqueSleep();
    const spec = await world.specOf(`setsid ${sleep.command} & ${sleep.command}`, { direct });
    const supervisor = launchFromAnotherProcess(spec);
    await expect.poll(sleep.count).toBe(2);
    supervisor.kill('SIGKILL');
    await expect.poll(sleep.count).toBe(0);
  });

  describe.each(['merged', 'pty'] as const)('with %s output', (stdio) => {
    test('runs its trap on an interrupt', async () => {
      const world = await createWorld();
      const command = `trap 'sleep .3; echo cleaned; exit 0' INT; echo ready; while :; do sleep .1; done`;
      const run = await world.start(command, { direct, stdio });
      await expect.poll(run.output).toContain('ready');
      run.process.interrupt();
      expect(await run.ended).toEqual(exited(0));
      expect(run.output()).toContain('cleaned');
    });

    test('lets a tee behind the shell finish', async () => {
      const world = await createWorld();
      const { end, output } = await world.run('exec > >(tee log); echo done', { direct, stdio });
      expect(end).toEqual(exited(0));
      expect(output.trim()).toBe('done');
    });

    test('loses no trailing output', async () => {
      const world = await createWorld();
      const rounds = process.env.WATCHDECK_FULL ? 40 : 2;
      const last = async () => {
        const { output, code } = await world.run('seq 20000; echo LAST >&2; exit 3', {
          direct,
          stdio,
        });
        return `${output.split('\n').length} ${output.trim().slice(-4)} ${code}`;
      };
      for (let round = 0; round < rounds; round++) {
        const batch = await Promise.all(Array.from({ length: 5 }, last));
        expect(new Set(batch)).toEqual(new Set(['20002 LAST 3']));
      }
    });
  });

  test('has a terminal that takes input, resizes and ignores calls after the end', async () => {
    const world = await createWorld();
    const command = 'tty -s && stty size; read -r word </dev/tty; echo "got $word"; stty size';
    const run = await world.start(command, { direct, stdio: 'pty' });
    await expect.poll(run.output).toContain('40 120');
    run.process.resize(90, 30);
    run.process.write(Buffer.from('\x1ahello\n'));
    expect(await run.ended).toEqual(exited(0));
    expect(run.output()).toMatch(/30 90\r\n$/);
    expect(() => {
      run.process.resize(10, 10);
      run.process.write(Buffer.from('late'));
      run.process.interrupt();
      run.process.stop();
      run.process.resume();
    }).not.toThrow();
  });

  test('takes more input than a terminal holds at once', async () => {
    const world = await createWorld();
    const command = 'stty raw -echo; echo ready; head -c 300000 | wc -c';
    const run = await world.start(command, { direct, stdio: 'pty' });
    await expect.poll(run.output).toContain('ready');
    run.process.write(Buffer.alloc(300_000, 'x'));
    expect((await run.result).output).toContain('300000');
  });

  test('is blocked while its output is paused', async () => {
    const world = await createWorld();
    const command = `touch begun; head -c ${4 * MIB} /dev/zero; touch finished`;
    const run = await world.start(command, { direct });
    run.process.pause();
    await expect.poll(() => readdirSync(world.workspace)).toContain('begun');
    await world.run('true');
    expect(run.output()).toBe('');
    expect(existsSync(join(world.workspace, 'finished'))).toBe(false);
    run.process.resume();
    expect((await run.result).output).toHaveLength(4 * MIB);
  });

  test('names the cause of a failed launch', async () => {
    const world = await createWorld();
    const spec = await world.specOf('true', { direct });
    const failure = (cause: RegExp) => ({
      kind: 'launch_failed',
      cause: expect.stringMatching(cause),
    });
    const endOf = (change: Partial<LaunchSpec>) => launchCollecting({ ...spec, ...change }).ended;
    expect(await endOf({ argv: ['no-such-program'] })).toEqual(failure(/run no-such-program/));
    expect(await endOf({ cwd: '/no/such/folder' })).toEqual(failure(/enter \/no\/such\/folder/));
    expect(await endOf({ env: { A: 'b\0arg=c' } })).toEqual(failure(/NUL/));
  });
});

test('the ending is lost where a direct command kills its init, however soon', async () => {
  const world = await createWorld();
  // Among so many, some kill the init before it has reported their start.
  const runs = await Promise.all(
    Array.from({ length: 100 }, () => world.run('kill -KILL $PPID; sleep 0', { direct: true })),
  );
  expect(new Set(runs.map(({ end }) => end.kind))).toEqual(new Set(['lost']));
});

test('a confined command can neither signal its init nor forge a report', async () => {
  const world = await createWorld();
  const command = 'kill -KILL 1; kill -TERM 1; echo "exited 0 0" >/proc/1/fd/4; exit 7';
  expect((await world.run(command)).end).toEqual(exited(7));
});

test('a wrapper that hangs can be stopped', async () => {
  const sleep = uniqueSleep();
  const wrapper = { argv: ['/bin/sh', '-c', sleep.command] };
  const run = launchCollecting({ argv: ['true'], cwd: '/', env: {}, stdio: 'merged', wrapper });
  await expect.poll(sleep.count).toBe(1);
  run.process.stop();
  expect((await run.ended).kind).toBe('launch_failed');
  expect(sleep.count()).toBe(0);
});

test('launches leave no descriptor open', async () => {
  const world = await createWorld();
  const runAll = () =>
    Promise.all((['merged', 'split', 'pty'] as const).map((stdio) => world.run('true', { stdio })));
  const openDescriptors = () => readdirSync('/proc/self/fd').length;
  await runAll();
  const before = openDescriptors();
  for (let round = 0; round < 5; round++) await runAll();
  await expect.poll(openDescriptors).toBeLessThanOrEqual(before);
});
