import { existsSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { DAY_MS } from '@shared/display/quantities';
import { MAX_RESULT_BYTES, POLL_RETENTION_MS } from '@shared/limits';
import { describe, expect, test } from 'vitest';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { Rig } from './testing/rig';

async function start(config?: string) {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock, config });
  const archive = () => {
    clock.advance(POLL_RETENTION_MS);
    return rig.supervisor.retention.archivist.catchUp();
  };
  const rawPath = (id: string) => rig.supervisor.output.rawPath(rig.supervisor.executions.get(id));
  return { rig, clock, archive, rawPath };
}

test('compression waits for the polling window, and changes no page, match or warning', async () => {
  const { rig, clock, archive, rawPath } = await start('output_limit_bytes: 1000000');
  const { execution_id, artifact, ending } = await rig.bash('seq 500000');
  expect(ending).toBe('output_limit');
  const look = async () => [
    await rig.call('ReadOutput', { artifact, offset: 45_000, limit: 3000 }),
    await rig.call('SearchOutput', { pattern: '^12345.$', glob: `artifact://*/${execution_id}` }),
    await rig.call('SearchOutput', { pattern: '12345', glob: '**/*.gz' }),
    await rig.operator('output.preview', { execution_id }),
    await rig.operator('output.read', { execution_id, offset: 262_000 }),
    await rig.operator('output.rows', { execution_id, at: { line: 99_999 }, each_side: 5 }),
    await rig.operator('output.find', { execution_id, text: '77777' }),
    await rig.operator('executions.get', { execution_id }),
  ];
  const before = await look();
  expect(before[0].text).toMatch(/Lines 45000 to 47999 .*truncated.*\n45000\n45001\n/s);
  expect(before[1].matches.map((match) => match.line)).toEqual(
    Array.from({ length: 10 }, (_, index) => 123_450 + index),
  );
  expect(before[1].text).toContain('truncated');
  expect(before[2].matches).toEqual([]);

  clock.advance(POLL_RETENTION_MS - 1);
  await rig.supervisor.retention.archivist.catchUp();
  expect(existsSync(`${rawPath(execution_id)}.gz`)).toBe(false);
  await archive();
  expect(existsSync(rawPath(execution_id))).toBe(false);
  await rig.restart();
  expect(await look()).toEqual(before);
});

test('find reaches each match, however many come before it', async () => {
  const { rig, rawPath } = await start();
  const { execution_id } = await rig.bash('seq 1000; yes warn | head -50000; seq 9000; echo warn');
  const output = readFileSync(rawPath(execution_id), 'latin1');
  const nearest = async (at: number, backwards = false, text = 'warn') => {
    const found = await rig.operator('output.find', { execution_id, text, at, backwards });
    expect(found.is_all).toBe(text !== 'warn');
    return found.offsets[found.index];
  };
  const [first, last] = [output.indexOf('warn'), output.lastIndexOf('warn')];
  for (const at of [first + 1, 200_000, last]) {
    expect(await nearest(at)).toBe(output.indexOf('warn', at));
    expect(await nearest(at, true)).toBe(output.lastIndexOf('warn', at - 1));
  }
  expect(await nearest(last + 1)).toBe(first);
  expect(await nearest(first, true)).toBe(last);
  expect(await nearest(last, false, '1000')).toBe(output.indexOf('1000'));
  expect(await nearest(0, true, '1000')).toBe(output.lastIndexOf('1000'));
});

test('a poll says that a clean-up removed the output, rather than that there was none', async () => {
  const { rig, clock } = await start();
  const input = { command: 'echo result', async: true };
  const { job_id } = await rig.call('shell', { action: 'run', input });
  await rig.call('Wait', {});
  await rig.operator('storage.cleanup', { finished_before: clock.now() + DAY_MS, dry_run: false });
  const { text } = await rig.call('WriteStdin', { execution_id: job_id });
  expect(text).toContain('A clean-up has removed its output.');
  expect(text).not.toContain('ReadOutput');
  expect(await rig.call('shell', { action: 'poll', input: { job_id } })).toMatchObject({
    exit_code: 0,
    warning: 'A clean-up has removed its output.',
  });
});

describe('ReadOutput', () => {
  test('pages through everything, long lines and invalid bytes included', async () => {
    const { rig } = await start();
    const { execution_id } = await rig.bash(
      String.raw`seq 9000; yes '🐢' | head -30000 | tr -d '\n'; echo; head -c 30000 /dev/zero | tr '\0' '\377'; printf '\nlast'`,
    );
    let whole = '';
    for (let next: object | undefined = {}; next !== undefined; ) {
      const page = await rig.call('ReadOutput', { execution_id, ...next });
      expect(Buffer.byteLength(page.text)).toBeLessThan(MAX_RESULT_BYTES - 1);
      whole += page.output;
      const { next_offset: offset, next_byte_offset: byte_offset } = page;
      next = offset || byte_offset ? { offset, byte_offset } : undefined;
    }
    const numbers = Array.from({ length: 9000 }, (_, index) => `${index + 1}\n`).join('');
    expect(whole).toBe(`${numbers}${'🐢'.repeat(30_000)}\n${'\ufffd'.repeat(30_000)}\nlast`);
    const past = await rig.call('ReadOutput', { execution_id, offset: 9004 });
    expect(past).toMatchObject({ isError: false, output: '', lines: 0 });
  });

  test('says what is wrong with a request, and when output is cut short or gone', async () => {
    const { rig, rawPath } = await start();
    const { execution_id } = await rig.bash('seq 100');
    const errorOf = async (input: object) => (await rig.call('ReadOutput', input)).error;
    for (const input of [{}, { artifact: 'x' }, { artifact: `artifact://other/${execution_id}` }]) {
      expect(await errorOf(input)).toMatchObject({ code: 'invalid_input' });
    }
    truncateSync(rawPath(execution_id), 10);
    expect((await rig.call('ReadOutput', { execution_id })).text).toContain('may be missing');
    rmSync(rawPath(execution_id));
    expect(await errorOf({ execution_id })).toMatchObject({ code: 'output_missing' });
    expect((await rig.call('SearchOutput', { pattern: '1' })).unreadable).toEqual([execution_id]);
  });
});

describe('SearchOutput', () => {
  test('an agent reaches only its own output', async () => {
    const { rig, archive } = await start();
    const child = { owner: '/root/tests' };
    const own = await rig.bash('echo needle of root');
    await archive();
    const other = await rig.call('Bash', { command: 'echo needle of child' }, child);
    const found = await rig.call('SearchOutput', { pattern: 'needle', glob: 'artifact://**' });
    expect(found.matches).toMatchObject([{ artifact: own.artifact, text: 'needle of root' }]);
    const { execution_id, artifact } = other;
    for (const refused of [
      await rig.call('SearchOutput', { pattern: 'needle', execution_id }),
      await rig.call('ReadOutput', { artifact }),
    ]) {
      expect(refused.error.code).toBe('unknown_execution');
    }
  });

  test('finds words across colours, and a match far into a line', async () => {
    const { rig } = await start();
    const { execution_id } = await rig.bash(
      String.raw`printf '\e[31mError\e[0m: no such file\r\n'; head -c 3000000 /dev/zero | tr '\0' x; echo ' FAILED at last'`,
    );
    const coloured = await rig.call('SearchOutput', { pattern: 'error: no such' });
    expect(coloured.matches).toMatchObject([{ line: 1, text: 'Error: no such file' }]);
    expect((await rig.call('SearchOutput', { pattern: 'file$' })).matches).toHaveLength(1);
    const [{ line, byte_offset, text }] = (await rig.call('SearchOutput', { pattern: 'failed' }))
      .matches;
    expect([line, text]).toEqual([2, `…${'x'.repeat(79)} FAILED at last`]);
    const rest = await rig.call('ReadOutput', { execution_id, byte_offset });
    expect(rest).toMatchObject({ offset: 2, output: 'FAILED at last\n' });
  });

  test('bounds a flood of matches, and names the fault in a pattern', async () => {
    const { rig } = await start();
    const { execution_id } = await rig.bash(`yes ${'w'.repeat(300)} | head -5000`);
    const flood = await rig.call('SearchOutput', { pattern: '.', execution_id });
    expect(flood.truncated).toBe(true);
    expect(Buffer.byteLength(flood.text)).toBeLessThan(MAX_RESULT_BYTES - 1);
    const invalid = await rig.call('SearchOutput', { pattern: 'main(' });
    expect(invalid.error.message).toContain('unclosed group');
    expect((await rig.call('SearchOutput', { pattern: '--help' })).matches).toEqual([]);
  });
});
