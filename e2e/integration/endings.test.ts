import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Agent } from '../testing/agent';
import { Deck } from '../testing/deck';

let deck: Deck;
let agent: Agent;

beforeAll(async () => {
  deck = await Deck.start();
  agent = await deck.agent();
});
afterAll(() => deck.dispose());

const started = (command: string, tty: boolean) =>
  agent
    .background(command, { tty })
    .then((first) => agent.pollUntil(first, (seen) => seen.output.includes('ready')));

const interrupt = async (execution_id: string) =>
  agent.pollUntil(await agent.call('WriteStdin', { execution_id, chars: '\u0003' }));

describe.each([
  ['a pipe', false],
  ['a terminal', true],
])('on %s', (_name, tty) => {
  test.each([
    ['exit 143', { ending: 'exited', exit_code: 143 }],
    ['kill -TERM $$', { ending: 'signaled', signal: 'SIGTERM' }],
    ['exit 130', { ending: 'exited', exit_code: 130 }],
    ['kill -INT $$', { ending: 'signaled', signal: 'SIGINT' }],
  ])('%s keeps its own ending', async (command, facts) => {
    const result = await agent.bash(command, { tty });
    expect(result).toMatchObject({ ...facts, outcome: 'failure', isError: false });
    expect(result).not.toHaveProperty('signal' in facts ? 'exit_code' : 'signal');
  });

  test('a trap runs after Ctrl-C, and its exit is an exit', async () => {
    const script = `trap 'sleep .3; echo cleaned; exit 0' INT; echo ready; while :; do sleep .1; done`;
    const result = await interrupt((await started(script, tty)).execution_id);
    expect(result).toMatchObject({ ending: 'exited', exit_code: 0 });
    expect(result.output).toContain('cleaned');
  });

  test('dying of a requested Ctrl-C is an interruption', async () => {
    const result = await interrupt((await started('echo ready; exec sleep 600', tty)).execution_id);
    expect(result).toMatchObject({ ending: 'interrupted', signal: 'SIGINT' });
    expect(result).not.toHaveProperty('exit_code');
  });

  test('a stop outlasts a child that ignores TERM, and claims no status', async () => {
    const script = `(trap '' TERM; while :; do echo ready; sleep 1; done) | cat`;
    const { execution_id } = await started(script, tty);
    const result = await agent.call('StopExecution', { execution_id });
    expect(result).toMatchObject({ state: 'finished', ending: 'stopped', outcome: 'failure' });
    expect(result).not.toHaveProperty('exit_code');
    expect(result).not.toHaveProperty('signal');
  });
});

test.each([
  ['grep needle /dev/null', 'no_match'],
  ['rg needle /dev/null', 'no_match'],
  ['diff /etc/passwd /dev/null', 'different'],
  ['test -e missing', 'false'],
  ['[ 1 = 2 ]', 'false'],
  ['grep needle missing', 'failure'],
  ['false', 'failure'],
  ['true', 'success'],
])('%s has the outcome %s', async (command, outcome) => {
  expect(await agent.bash(command)).toMatchObject({ outcome, isError: false });
});

test('a process left in the background is ended, with a hint to yield', async () => {
  const result = await agent.bash('nohup sleep 60 >/dev/null 2>&1 & echo started');
  expect(result).toMatchObject({ exit_code: 0, output: 'started\n' });
  expect(result.hints).toEqual([
    { kind: 'leftover_processes', text: expect.stringContaining('yield_time_ms') },
  ]);
  expect(await agent.bash('echo a & echo a & wait')).toMatchObject({ output: 'a\na\n', hints: [] });
});

test.each(['sleep 600 & echo done', 'exec > >(tee log); echo done'])(
  '%s settles when the shell exits',
  async (command) => {
    expect(await agent.bash(command)).toMatchObject({ exit_code: 0, output: 'done\n' });
  },
);

test('a missing folder is a launch failure that names it', async () => {
  const result = await agent.bash('true', { workdir: 'no/such/folder' });
  expect(result).toMatchObject({ ending: 'launch_failed', isError: true, output: '' });
  expect(result.error.message.split('\n').at(-1)).toBe('Mend the cause and call again.');
  expect(result.error.message).toContain('no/such/folder');
});
