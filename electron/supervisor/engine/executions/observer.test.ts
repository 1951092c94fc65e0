import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { POLL_RETENTION_MS } from '@shared/limits';
import { expect, test } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';

async function startYielded(command: string) {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock });
  const call = rig.bash(command, { yield_time_ms: 250 });
  const live = await waitFor(() => rig.supervisor.executions.allLive()[0]);
  clock.advance(250);
  const { execution_id } = await call;
  return { rig, clock, live, execution_id };
}

test('a poll that comes too late for the output leaves it in the notice', async () => {
  const command = 'until [ -e go ]; do sleep .02; done; echo $((6 * 7))nd';
  const { rig, clock, live, execution_id } = await startYielded(command);
  writeFileSync(join(rig.scratch.workspace, 'go'), '');
  await live.finished;
  clock.advance(POLL_RETENTION_MS);
  expect(await rig.call('WriteStdin', { execution_id })).toMatchObject({ omitted_bytes: 5 });
  expect((await rig.call('ListExecutions')).text).toContain('42nd');
});

test('while history cannot be written, an agent still stops its command and reads it', async () => {
  const command = 'until [ -e go ]; do sleep .02; done; echo begun; sleep 600';
  const { rig, clock, live, execution_id } = await startYielded(command);
  const { database, alerts } = rig.supervisor.services;
  writeFileSync(join(rig.scratch.workspace, 'go'), '');
  await waitFor(() => live.record.output_bytes > 0);
  clock.advance(10_000);
  database.run('PRAGMA query_only = ON');
  const stopped = await rig.call('StopExecution', { execution_id });
  const raised = alerts.list();
  database.run('PRAGMA query_only = OFF');
  expect(stopped).toMatchObject({ isError: false, ending: 'stopped', output: 'begun\n' });
  expect(raised).toMatchObject([{ text: expect.stringContaining('History cannot be written') }]);

  clock.advance(10_000);
  expect(rig.supervisor.ledger.store.find(execution_id)).toMatchObject({ ending: 'stopped' });
  expect(alerts.list()).toEqual([]);
});
