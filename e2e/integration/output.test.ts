import { MAX_RESULT_BYTES, MIB } from '@shared/limits';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Agent } from '../testing/agent';
import { Deck } from '../testing/deck';

const REPEATS = process.env.WATCHDECK_FULL ? 200 : 20;

let deck: Deck;
let agent: Agent;

beforeAll(async () => {
  deck = await Deck.start();
  agent = await deck.agent();
});
afterAll(() => deck.dispose());

const retained = async (id: string) => (await deck.cli(['output', id])).bytes;

test('a result is one text block that states the outcome and the boundary', async () => {
  const input = { name: 'Bash', arguments: { command: 'echo one; echo two >&2' } };
  const result = await agent.client.callTool(input);
  expect(result.structuredContent).toBeUndefined();
  expect(result.content).toEqual([
    { type: 'text', text: expect.stringMatching(/code 0 \(success\).*confined.*one\ntwo\n$/s) },
  ]);
  expect(result._meta['watchdeck/result']).toMatchObject({
    state: 'finished',
    output: 'one\ntwo\n',
    omitted_bytes: 0,
    output_bytes: 8,
    output_lines: 2,
    artifact: expect.stringMatching(/^artifact:\/\//),
    sandbox: { tier: 'workspace-write', enforcement: 'full', network: false, grants: [] },
    notices: [],
  });
});

test('rg searches the folder, as there is no input for it to read', async () => {
  expect(await agent.bash('echo needle > f; rg needle')).toMatchObject({ output: 'f:needle\n' });
});

test('the standard streams can be opened by name', async () => {
  const result = await agent.bash('echo a >/dev/stderr; echo b | tee /dev/stdout');
  expect(result).toMatchObject({ exit_code: 0, output: 'a\nb\nb\n' });
});

test('half a character waits for its other half', async () => {
  const script = `printf 'a\\xf0\\x9f'; until [ -e go ]; do sleep .05; done; printf '\\x90\\xa2'`;
  const first = await agent.pollUntil(
    await agent.background(script),
    (seen) => seen.output_bytes === 3,
  );
  expect(first.output).toBe('a');
  await agent.bash('touch go');
  expect((await agent.pollUntil(first)).output).toBe('a🐢');
});

test('bytes that are no text read as well-formed text, and are kept exactly', async () => {
  const result = await agent.bash(`printf 'x\\0\\xffy'`);
  expect(result.output).toBe('x\0\ufffdy');
  expect(await retained(result.execution_id)).toEqual(Buffer.from([0x78, 0, 0xff, 0x79]));
});

test('a huge line becomes head and tail, with the exact count left out', async () => {
  const result = await agent.bash(
    `head -c 3000000 /dev/zero | tr '\\0' x; echo LINK FAILED >&2; exit 2`,
  );
  const [head, tail] = result.output.split(`\n[… ${result.omitted_bytes} bytes omitted …]\n`);
  expect(head.length + result.omitted_bytes + tail.length).toBe(3_000_012);
  expect(result).toMatchObject({ exit_code: 2, text: expect.stringMatching(/LINK FAILED\n$/) });
});

test('binary output stays within the size of a result', async () => {
  const result = await agent.bash(`head -c 27000 /dev/zero | tr '\\0' '\\377'`);
  expect(Buffer.byteLength(result.text)).toBeLessThan(MAX_RESULT_BYTES);
  expect(result.omitted_bytes).toBeGreaterThan(0);
});

test('a quick failure always has its text and its code', async () => {
  for (let run = 0; run < 200; run += 1) {
    expect(await agent.bash('echo broken >&2; exit 3')).toMatchObject({
      output: 'broken\n',
      exit_code: 3,
    });
  }
});

test('a terminal never loses its last line, and a late resize does nothing', {
  timeout: 300_000,
}, async () => {
  for (let round = 0; round < REPEATS / 5; round += 1) {
    const runs = Array.from({ length: 5 }, () => agent.bash('seq 20000; echo LAST', { tty: true }));
    for (const { output, execution_id } of await Promise.all(runs)) {
      expect(output).toMatch(/^1\n2\n.*\n20000\nLAST\n$/s);
      const size = { execution_id, columns: 50, rows: 10 };
      expect(await deck.call('executions.resize', size)).toBeNull();
    }
  }
});

test('output stops at 64 MiB, and the result says so', async () => {
  const atLimit = await agent.bash(`yes | head -c ${64 * MIB}`);
  expect(atLimit).toMatchObject({
    ending: 'exited',
    output_bytes: 64 * MIB,
    output_lines: 32 * MIB,
  });
  const past = await agent.bash('yes');
  expect(past).toMatchObject({ ending: 'output_limit', output_bytes: 64 * MIB, isError: false });
  expect(past.text).toContain('the rest was not kept');
});

test('a command of exactly 1 MiB runs', async () => {
  const command = `echo ran #`.padEnd(MIB, 'x');
  expect(await agent.bash(command)).toMatchObject({ exit_code: 0, output: 'ran\n' });
});
