import { expect, test } from 'vitest';
import { MAX_REMINDERS } from '../supervisor/features/reminders/reminders';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { Rig } from './testing/rig';

async function start() {
  const clock = new ManualClock(Date.UTC(2030, 0, 1));
  const rig = await Rig.start({ clock });
  const mail = async () => (await rig.call('ListExecutions')).notices.map((notice) => notice.text);
  return { clock, rig, mail };
}

test('a reminder comes once, on time, across a restart', async () => {
  const { clock, rig, mail } = await start();
  await rig.call('Remind', { message: 'later', at: '2030-01-01T03:00+01:00' });
  await rig.call('Remind', { message: 'sooner', in_seconds: 60 });
  await rig.restart();
  clock.advance(59_999);
  expect(await mail()).toEqual([]);
  clock.advance(1);
  expect(await mail()).toEqual(['sooner']);

  await rig.service.stop('signal');
  clock.advance(5 * 3_600_000);
  await rig.restart();
  clock.advance(0);
  expect(await mail()).toEqual(['later']);
  await rig.restart();
  clock.advance(3_600_000);
  expect(await mail()).toEqual([]);
});

test('only its owner can cancel a reminder', async () => {
  const { clock, rig, mail } = await start();
  const { reminder_id: cancel } = await rig.call('Remind', { message: 'never', in_seconds: 1 });
  expect(await rig.call('Remind', { cancel }, { owner: '/root/other' })).toMatchObject({
    isError: true,
  });
  expect(await rig.call('Remind', { cancel })).toMatchObject({ cancelled: true });
  clock.advance(1000);
  expect(await mail()).toEqual([]);
});

test('bad times and too many reminders are refused with their cause', async () => {
  const { rig } = await start();
  const refusal = async (input: object) =>
    (await rig.call('Remind', { message: 'm', ...input })).error?.message;
  expect(await refusal({})).toMatch(/either/);
  expect(await refusal({ in_seconds: 1, at: '2030-01-02T00:00:00Z' })).toMatch(/either/);
  expect(await refusal({ at: '2030-01-02 09:00' })).toMatch(/offset/);
  expect(await refusal({ at: '2029-12-31T23:59:59Z' })).toMatch(/now 2030-01-01/);
  expect(await refusal({ in_seconds: -1 })).toMatch(/in_seconds/);
  for (let count = 0; count < MAX_REMINDERS; count += 1)
    expect(await refusal({ in_seconds: 5 })).toBeUndefined();
  expect(await refusal({ in_seconds: 5 })).toMatch(/limit/);
});
