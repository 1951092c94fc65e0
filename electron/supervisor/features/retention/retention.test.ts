import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DAY_MS, HOUR_MS } from '@shared/display/quantities';
import { POLL_RETENTION_MS } from '@shared/limits';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { configPath } from '../../base/config/config-path';
import { DATABASE_FILE } from '../../base/history/state-database';
import { ManualClock } from '../../testing/manual-clock';

async function start(config?: string) {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock, config });
  const folder = () => join(rig.supervisor.output.folder, rig.sessionId);
  const files = () => readdirSync(folder()).sort();
  return {
    rig,
    clock,
    folder,
    files,
    onDisk: () => files().reduce((sum, name) => sum + statSync(join(folder(), name)).size, 0),
    used: async () => (await rig.operator('storage.usage', {})).output_bytes,
    alert: (id: string) => rig.supervisor.status.current.alerts.find((alert) => alert.id === id),
    pass: (ms: number) => {
      clock.advance(ms);
      return rig.supervisor.retention.archivist.catchUp();
    },
  };
}

test('output is compressed by itself, counted as it lies on the disk, and private', async () => {
  const { rig, clock, files, folder, onDisk, used } = await start();
  clock.advance(0);
  const { execution_id, output_bytes } = await rig.bash('seq 100000');
  expect(await used()).toBe(output_bytes);
  await expect
    .poll(() => {
      clock.advance(POLL_RETENTION_MS);
      return used();
    })
    .toBeLessThan(output_bytes);
  expect(files()).toEqual([`${execution_id}.out.gz`]);
  await rig.call('shell', { action: 'run', input: { command: 'seq 10' } });
  clock.advance(POLL_RETENTION_MS);
  await rig.supervisor.retention.archivist.catchUp();
  await rig.bash('seq 10');
  await rig.restart();
  expect(await used()).toBe(onDisk());
  const paths = [rig.places.state, dirname(folder()), folder(), join(folder(), files()[0])];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700, 0o700, 0o600]);
});

describe('clean-up', () => {
  test('removes what its dry run showed, side files too, and nothing newer or live', async () => {
    const { rig, clock, files, folder, pass, used, onDisk } = await start();
    const old = await rig.bash('seq 100000; echo old-words');
    await pass(DAY_MS);
    const recent = await rig.bash('echo recent');
    writeFileSync(join(folder(), `${recent.execution_id}.stderr`), '');
    const call = rig.bash('echo live; until [ -e go ]; do sleep .05; done');
    await expect.poll(files).toHaveLength(4);
    clock.advance(1);
    const selection = { finished_before: clock.now() };
    const plan = await rig.operator('storage.cleanup', selection);
    expect(plan).toMatchObject({ dry_run: true, executions: 2, bytes: onDisk() - 'live\n'.length });
    expect(files()).toHaveLength(4);

    writeFileSync(join(rig.scratch.workspace, 'go'), '');
    const live = await call;
    const done = await rig.operator('storage.cleanup', { ...selection, dry_run: false });
    expect(done).toEqual({ ...plan, dry_run: false });
    expect(files()).toEqual([`${live.execution_id}.out`]);
    await pass(DAY_MS);
    expect(await used()).toBe(onDisk());
    expect(await rig.operator('storage.cleanup', selection)).toMatchObject({ executions: 0 });

    const { execution_id } = old;
    const { execution, decisions } = await rig.operator('executions.get', { execution_id });
    expect(execution).toMatchObject({ output_removed: true, exit_code: 0 });
    expect(decisions).toHaveLength(1);
    const [{ result }] = await rig.operator('executions.toolRecords', { execution_id });
    expect(result).not.toContain('99999');
    expect((await rig.call('ReadOutput', { execution_id })).text).toContain(
      'removed by a clean-up',
    );
  });

  test('leaves no copy in the database, which shrinks, and no folder of a closed session', async () => {
    const { rig, clock } = await start();
    for (const lines of [1, 2000, 2000, 2000])
      await rig.bash(`yes $((6 * 7))-secret | head -${lines}`);
    // As the first storage format kept them: each result whole.
    rig.supervisor.services.database.run(
      'UPDATE tool_records SET result = result || ?, quotes = NULL',
      '42-secret\n'.repeat(2000),
    );
    await rig.operator('sessions.close', { session_id: rig.sessionId });
    const stored = () =>
      Buffer.concat(
        ['', '-wal'].map((suffix) => readFileSync(join(rig.places.state, DATABASE_FILE + suffix))),
      );
    const size = async () => (await rig.operator('storage.usage', {})).database_bytes;
    const before = await size();
    expect(stored().includes('42-secret')).toBe(true);
    await rig.operator('storage.cleanup', { finished_before: clock.now() + 1, dry_run: false });
    expect(stored().includes('42-secret')).toBe(false);
    expect(await size()).toBeLessThan(before);
    expect(readdirSync(rig.supervisor.output.folder)).toEqual([]);
  });

  test('does not act on a retention period that was saved half typed', async () => {
    const { rig, clock, pass } = await start();
    await rig.bash('echo kept');
    await pass(30 * DAY_MS);
    const clean = vi.spyOn(rig.supervisor.retention.cleaner, 'clean');
    for (const days of [9, 90]) {
      writeFileSync(configPath(rig.places), `retention_days: ${days}`);
      await expect.poll(() => rig.supervisor.services.config.current.retention_days).toBe(days);
      clock.advance(HOUR_MS / 2);
    }
    clock.advance(HOUR_MS / 2);
    expect(clean.mock.calls).toEqual([[{ finished_before: clock.now() - 90 * DAY_MS }, false]]);
  });

  test('never happens by itself, unless a retention period is set', async () => {
    const kept = await start();
    await kept.rig.bash('echo kept');
    await kept.pass(1000 * DAY_MS);
    await kept.rig.restart();
    await kept.pass(DAY_MS);
    expect(kept.files()).toHaveLength(1);

    const { rig, clock, pass, files } = await start('retention_days: 7');
    await rig.bash('echo old');
    await pass(6 * DAY_MS);
    const newer = await rig.bash('echo newer');
    await pass(DAY_MS);
    await expect
      .poll(() => {
        if (clock.now() < Date.UTC(2030, 0, 13)) clock.advance(HOUR_MS);
        return files();
      })
      .toEqual([`${newer.execution_id}.out`]);
  });
});

test('the quota warns first, then stops what prints, until space is freed', async () => {
  const { rig, clock, alert, used } = await start('output_quota_bytes: 1000000');
  await rig.bash('head -c 800000 /dev/zero');
  expect(alert('output-quota')).toBeUndefined();
  expect(await rig.bash('head -c 150000 /dev/zero')).toMatchObject({ ending: 'exited' });
  expect(alert('output-quota')).toMatchObject({ severity: 'warning' });

  const stopped = await rig.bash('yes');
  expect(stopped).toMatchObject({ ending: 'output_limit', output_bytes: 50_000 });
  expect(stopped.text).toMatch(/quota.*watchdeck cleanup/);
  expect(alert('output-quota')).toMatchObject({ severity: 'error' });
  expect(await rig.bash('echo more')).toMatchObject({ ending: 'output_limit', output_bytes: 0 });
  expect(await rig.bash('true')).toMatchObject({ ending: 'exited' });

  await rig.operator('storage.cleanup', { finished_before: clock.now() + 1, dry_run: false });
  expect([await used(), alert('output-quota')]).toEqual([0, undefined]);
  expect(await rig.bash('echo again')).toMatchObject({ output: 'again\n' });
});

test('durable jobs keep to the quota too, alone and together', async () => {
  const rig = await Rig.start({ config: 'output_quota_bytes: 1000000' });
  const startJob = async (command: string) =>
    (await rig.call('shell', { action: 'run', input: { command, async: true } })).job_id;
  const stopped = { ending: 'output_limit', diagnostic: expect.stringContaining('quota') };
  const most = 'head -c 600000 /dev/zero; sleep 600';
  const late = await startJob(`until [ -e go ]; do sleep .05; done; ${most}`);
  await startJob(most);
  await expect.poll(() => rig.supervisor.output.meter.usedBytes).toBe(600_000);
  writeFileSync(join(rig.scratch.workspace, 'go'), '');
  expect(await rig.finished(late)).toMatchObject(stopped);
  expect(await rig.finished(await startJob('echo more'))).toMatchObject({
    ...stopped,
    output_bytes: 0,
  });
});

describe("the operator's search", () => {
  async function searchAll(rig: Rig, pattern: string, filter = {}) {
    const search = await rig.operator('search.start', { pattern, filter });
    const steps = [];
    for (let step = await rig.operator('search.next', search); step; ) {
      steps.push(step);
      step = await rig.operator('search.next', search);
    }
    return {
      found: steps
        .flatMap((step) => step.findings)
        .map(({ execution, hits }) => [execution.execution_id, hits]),
      unreadable: steps.flatMap((step) => step.unreadable),
    };
  }

  test('finds the same in raw and compressed output, with a gzip program or with none', async () => {
    const { rig, pass, folder } = await start();
    const ids: string[] = [];
    for (const count of [10, 50_000, 200_000]) {
      ids.unshift(
        (await rig.bash(String.raw`seq ${count}; printf '\0é Needle\n'; exit ${count % 4}`))
          .execution_id,
      );
    }
    const raw = await searchAll(rig, 'ne+dle');
    expect(raw.found).toMatchObject([
      [ids[0], [{ line: 200_001, ranges: [[3, 9]] }]],
      [ids[1], [{ line: 50_001 }]],
      [ids[2], [{ line: 11, offset: 25 }]],
    ]);
    await pass(POLL_RETENTION_MS);
    expect(await searchAll(rig, 'ne+dle')).toEqual(raw);
    expect((await searchAll(rig, 'needle', { outcome: 'failure' })).found).toMatchObject([
      [ids[2], [{}]],
    ]);
    expect((await searchAll(rig, 'NEEDLE')).found).toEqual([]);

    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PATH', rig.scratch.home);
    expect(await searchAll(rig, 'ne+dle')).toEqual(raw);
    vi.unstubAllEnvs();

    for (const id of ids.slice(0, 2)) truncateSync(join(folder(), `${id}.out.gz`), 5000);
    const damaged = { found: [raw.found[2]], unreadable: ids.slice(0, 2) };
    expect(await searchAll(rig, 'ne+dle')).toEqual(damaged);
    vi.stubEnv('PATH', rig.scratch.home);
    expect(await searchAll(rig, 'ne+dle')).toEqual(damaged);
  });

  test('cancelling ends a ripgrep that is still at work', async () => {
    const { rig, folder } = await start();
    const { execution_id } = await rig.bash('echo short');
    // A pipe in the spool's place keeps ripgrep reading for as long as the test likes.
    const path = join(folder(), `${execution_id}.out`);
    rmSync(path);
    execFileSync('mkfifo', [path]);
    const search = await rig.operator('search.start', { pattern: 'anything' });
    const step = rig.operator('search.next', search);
    const writer = await open(path, 'w');
    onTestFinished(() => writer.close());
    await rig.operator('search.cancel', search);
    expect(await step).toBeNull();
    await expect.poll(() => writer.write('x').catch((error) => error.code)).toBe('EPIPE');
    await expect(rig.operator('search.next', search)).rejects.toThrow('That search is over');
  });
});
