import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MIB } from '@shared/limits';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Deck, WATCHDECK } from '../testing/deck';
import { processesRunning, uniqueSleep } from '../testing/processes';

let deck: Deck;

beforeAll(async () => {
  deck = await Deck.start();
});
afterAll(() => deck.dispose());

const call = (tool: string, input: object, ...more: string[]) =>
  deck.json('call', tool, JSON.stringify(input), ...more);

describe('run', () => {
  test('keeps the streams apart and passes on the status', async () => {
    const result = await deck.cli(['run', '--', 'echo out; echo err >&2; exit 7']);
    expect(result).toMatchObject({ status: 7, stdout: 'out\n', stderr: 'err\n' });
  });

  test('passes several words on exactly', async () => {
    const words = ["it's", '$HOME', 'a b', '', '--session'];
    const { stdout } = await deck.cli(['run', '--', 'printf', '[%s]', ...words]);
    expect(stdout).toBe("[it's][$HOME][a b][][--session]");
  });

  test("runs in the current folder, unless that is outside the session's workspace", async () => {
    const pwd = ['run', '--session', await deck.session(), '--', 'pwd'];
    const inner = join(deck.workspace, 'inner');
    mkdirSync(inner);
    expect((await deck.cli(pwd, { cwd: inner })).stdout).toBe(`${inner}\n`);
    expect((await deck.cli(pwd, { cwd: deck.scratch.home })).stdout).toBe(`${deck.workspace}\n`);
  });

  test('streams large output whole', async () => {
    const { bytes } = await deck.cli(['run', '--', `head -c ${20 * MIB} /dev/zero`]);
    expect(bytes.length).toBe(20 * MIB);
  });

  test('says that input is not passed on, and ends quietly for a reader that leaves', async () => {
    const script = `echo lost | "$@" cat; "$@" 'yes >&2' 2>&1 | head -1; echo "\${PIPESTATUS[0]}"`;
    const args = ['-c', script, 'bash', ...WATCHDECK, 'run', '--'];
    const options = { cwd: deck.workspace, env: deck.env };
    expect(await promisify(execFile)('bash', args, options)).toEqual({
      stdout: 'y\n141\n',
      stderr: expect.stringMatching(/^watchdeck: Input is not passed on.*\n$/),
    });
    await expect.poll(() => deck.call('executions.live', {})).toEqual([]);
  });

  test('holds the command back for a reader that is slow', async () => {
    const child = deck.spawn(['run', '--', `head -c ${30 * MIB} /dev/zero`]);
    let read = 0;
    let greatestLead = 0;
    for await (const chunk of child.stdout) {
      read += chunk.length;
      if (read > 3 * MIB) continue;
      const [live] = await deck.call('executions.live', {});
      greatestLead = Math.max(greatestLead, (live?.output_bytes ?? 30 * MIB) - read);
      await delay(20);
    }
    expect(read).toBe(30 * MIB);
    expect(greatestLead).toBeLessThan(10 * MIB);
  });

  test('passes Ctrl-C on, and ends its command when it is killed', async () => {
    const start = async (sleep: string) => {
      const child = deck.spawn(['run', '--', `exec ${sleep}`]);
      await expect.poll(() => processesRunning(sleep)).toHaveLength(1);
      return child;
    };
    const interrupted = await start(uniqueSleep());
    interrupted.kill('SIGINT');
    expect(await once(interrupted, 'exit')).toEqual([130, null]);

    const sleep = uniqueSleep();
    (await start(sleep)).kill('SIGKILL');
    await expect.poll(() => processesRunning(sleep)).toEqual([]);
  });
});

test('run and call share one session a folder', async () => {
  await deck.cli(['run', '--', 'echo shared > $TMPDIR/note']);
  expect(await call('Bash', { command: 'cat $TMPDIR/note' })).toMatchObject({ output: 'shared\n' });
});

test('ps lists what call left running, and stop ends it', async () => {
  const { execution_id } = await call('Bash', { command: 'sleep 600', yield_time_ms: 0 });
  expect(await deck.json('ps')).toMatchObject([{ execution_id, state: 'running', owner: '/root' }]);
  expect(await deck.json('stop', execution_id)).toMatchObject({ ending: 'stopped' });
  expect(await deck.json('ps')).toEqual([]);
});

test.each(['edits', 'full-access'])(
  'closing a session in %s ends all its processes',
  async (mode) => {
    const created = await deck.cli(['session', 'new', '--workspace', '.', '--mode', mode]);
    const { id } = JSON.parse(created.stdout);
    const sleep = uniqueSleep();
    await call(
      'Bash',
      { command: `setsid ${sleep} & ${sleep}`, yield_time_ms: 0 },
      '--session',
      id,
    );
    await expect.poll(() => processesRunning(sleep)).toHaveLength(2);
    await deck.json('session', 'close', id);
    expect(processesRunning(sleep)).toEqual([]);
    expect(await call('ListExecutions', {}, '--session', id)).toMatchObject({
      error: { code: 'session_closed' },
    });
  },
);

test('a session in the home folder starts read-only', async () => {
  const { id, tier } = await deck.json('session', 'new', '--workspace', deck.scratch.home);
  expect(tier).toBe('read-only');
  await deck.cli(['run', '--session', id, '--', 'touch made']);
  expect(existsSync(join(deck.scratch.home, 'made'))).toBe(false);
});

test('history is newest first, searchable, and prints escapes as text', async () => {
  const session = await deck.session();
  for (const command of [': first needle', ': second \x1b[2J'])
    await call('Bash', { command }, '--session', session);
  const commands = async (...filter: string[]) =>
    (await deck.json('history', ...filter)).map((row) => row.command);
  expect(await commands('--session', session)).toEqual([': second \x1b[2J', ': first needle']);
  expect(await commands('--search', 'needle')).toEqual([': first needle']);
  expect((await deck.cli(['history', '--limit', '1'])).stdout).toContain(': second \\u{1b}[2J');
});

test('doctor names the runtime and finds confinement sound', async () => {
  const findings = await deck.json('doctor');
  expect(findings).toMatchObject({ ok: true, sandbox: { available: true } });
  expect(existsSync(findings.electron)).toBe(true);
  const { pid } = await deck.call('system.hello', {});
  const detail = expect.stringContaining(`process ${pid}`);
  expect(findings.checks).toContainEqual({ name: 'supervisor', status: 'ok', detail });
});

test.each([
  [['aprove'], /unknown command 'aprove'\n.*Did you mean approve/],
  [['output', 'nosuch'], /no execution nosuch/],
  [['rules', 'add', 'allow', 'npm', 'test'], /one quoted word/],
  [['mcp', '--budget-ms', '10'], /at least 250/],
  [['history', '--limit', '0'], /at least 1\./],
  [['stop'], /either the id .* or --all/],
  [['call', 'Bash', '{command}'], /not JSON/],
  [['session', 'new', '--workspace', 'missing'], /missing cannot be a workspace/],
  [['session', 'new', '--mode', 'yolo'], /ask, edits, full-access/],
  [['history', '--limit', 'ten'], /whole number/],
])('%j fails with its cause', async (args, cause) => {
  expect(await deck.cli(args)).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});

test("a mistake in the arguments is JSON too, and a command's own --json asks for none", async () => {
  expect(await deck.json('history', '--limit', 'ten')).toEqual({
    error: { code: 'invalid_input', message: expect.stringContaining('whole number') },
  });
  const failed = await deck.cli(['run', '--session', 'nosuch', '--', 'npm', 'ls', '--json']);
  expect(failed).toMatchObject({ status: 125, stdout: '' });
});
