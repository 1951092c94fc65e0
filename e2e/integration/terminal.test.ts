import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Agent } from '../testing/agent';
import { Deck } from '../testing/deck';

let deck: Deck;
let agent: Agent;

beforeAll(async () => {
  deck = new Deck();
  deck.env.EDITOR = 'vi';
  await deck.serve();
  agent = await deck.agent({ session: await deck.session({ mode: 'full-access' }) });
});
afterAll(() => deck.dispose());

const shows = (text: string) => (seen) => seen.output.includes(text);

test.each([false, true])('nothing waits for an editor or a pager (tty: %s)', async (tty) => {
  const git = 'git -c user.name=test -c user.email=test@example.invalid';
  await agent.bash(`rm -rf .git; git init -q; ${git} commit -q --allow-empty -m "$(seq 200)"`);
  const commit = await agent.bash(`${git} commit --allow-empty`, { tty });
  expect(commit).toMatchObject({
    exit_code: 1,
    output: expect.stringContaining('empty commit message'),
  });
  expect(await agent.bash('git log', { tty })).toMatchObject({
    exit_code: 0,
    output: expect.stringContaining('200'),
  });
});

test.each([false, true])(
  'colours and redrawn lines read as a person sees them (tty: %s)',
  async (tty) => {
    const script = String.raw`printf '\e[31mred\e[0m\n10%%\r50%%\r100%%\nold\nold\n\e[2A\e[2Knew\n\e[2Knewer\n'`;
    expect((await agent.bash(script, { tty })).output).toBe('red\n100%\nnew\nnewer\n');
  },
);

test.each([
  ['where the cursor is', String.raw`\e[6n`, 'R', '[1;1'],
  ['what it is', String.raw`\e[c`, 'c', '[?1;2'],
  ['its background', String.raw`\e]11;?\a`, '\\\\', ']11;rgb:'],
])(
  'a program that asks its terminal %s is answered with no window',
  async (_name, query, end, answer) => {
    const script = `stty -echo; printf '${query}'; IFS= read -rd ${end} reply; echo "\${reply#?}"`;
    expect(await agent.bash(script, { tty: true })).toMatchObject({
      exit_code: 0,
      output: expect.stringContaining(answer),
    });
  },
);

test('a full-screen program reads as its whole screen after a partial redraw', async () => {
  const script = String.raw`stty -echo; printf '\e[?1049h\e[Htitle\ncount: 1'; read; printf '\e[2;8H2'; read`;
  const first = await agent.pollUntil(
    await agent.background(script, { tty: true }),
    shows('count: 1'),
  );
  const { execution_id } = first;
  const typed = await agent.call('WriteStdin', { execution_id, chars: '\n' });
  expect((await agent.pollUntil(typed, shows('count: 2'))).output).toBe('title\ncount: 2');
  await agent.call('StopExecution', { execution_id });
});

test('a REPL takes input, and each poll gives only what is new', async () => {
  const first = await agent.pollUntil(
    await agent.background('python3 -q', { tty: true }),
    shows('>>>'),
  );
  const { execution_id } = first;
  const send = async (chars: string) => agent.call('WriteStdin', { execution_id, chars });
  await agent.pollUntil(await send('6 * 7\n'), shows('42\n>>>'));
  const second = await agent.pollUntil(await send('7 * 8\n'), shows('56\n>>>'));
  expect(second.output).not.toContain('42');
  expect(await agent.pollUntil(await send('exit(5)\n'))).toMatchObject({ exit_code: 5 });
  expect(await send('more\n')).toMatchObject({ isError: true, error: { code: 'not_running' } });
});

test('a pipe takes no input, and the error says what would', async () => {
  const { execution_id } = await agent.background('sleep 600');
  const refused = await agent.call('WriteStdin', { execution_id, chars: 'y\n' });
  expect(refused.error).toEqual({
    code: 'no_terminal',
    message: expect.stringContaining('tty: true'),
  });
  expect(await agent.call('StopExecution', { execution_id })).toMatchObject({ ending: 'stopped' });
});

test('an absurd repeat count and a flood of questions hold nothing up', async () => {
  const repeats = [...'bILMSTZ'].map((final) => `\\e[2000000000${final}`).join('');
  expect(await agent.bash(`printf 'a${repeats}b'`, { tty: true })).toMatchObject({ output: 'ab' });
  const questions = String.raw`stty raw -echo; yes $'\e[c' | tr -d '\n' | head -c 1500000; echo ok`;
  expect(await agent.bash(questions, { tty: true })).toMatchObject({ exit_code: 0 });
});
