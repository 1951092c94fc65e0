import { DAY_MS, HOUR_MS, MINUTE_MS } from '@shared/display/quantities';
import type { TaskFields } from '@shared/task';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Database } from '../../base/history/database';
import { TaskStore } from '../../base/history/task-store';
import { Alerts } from '../../base/runtime/alerts';
import { Scheduler } from './scheduler';
import { WallClock } from './testing/wall-clock';

const stamp = (at: number) => new Date(at).toISOString().slice(5, 16);

/** A scheduler on real SQLite, with one task whose runs are only noted. */
class World {
  readonly database = Database.open(':memory:');
  readonly store = new TaskStore(this.database);
  readonly alerts = new Alerts();
  readonly clock: WallClock;
  readonly slots: number[] = [];
  obstacle: string | undefined;
  scheduler: Scheduler;

  constructor(
    private fields: Partial<TaskFields>,
    start = '2030-01-01T00:00Z',
  ) {
    this.clock = new WallClock(Date.parse(start));
    onTestFinished(() => this.database.close());
    this.restartAfter(0);
  }

  get fired() {
    return this.slots.map(stamp);
  }

  get records() {
    return this.store.runs('t', 100).toReversed();
  }

  edit(changes: Partial<TaskFields>) {
    this.fields = { ...this.fields, ...changes };
    this.scheduler.setTasks([{ name: 't', command: 'true', ...this.fields }]);
  }

  restartAfter(downMs: number) {
    this.scheduler?.stop();
    this.clock.advance(downMs);
    this.scheduler = new Scheduler(this, this.store, {
      obstacleTo: () => this.obstacle,
      start: (_task, run) => this.slots.push(run.slot),
    });
    this.edit({});
  }
}

test.each([
  ['America/New_York', '2030-03-09', '30 2 * * *', ['03-09T07:30', '03-10T07:00', '03-11T06:30']],
  ['Europe/Berlin', '2030-03-30', '30 2 * * *', ['03-30T01:30', '03-31T01:00', '04-01T00:30']],
])(
  'in %s, a time that spring skips fires once, as the clocks jump',
  (timezone, day, cron, slots) => {
    const world = new World({ cron, timezone }, day);
    world.clock.advance(3 * DAY_MS);
    expect(world.fired).toEqual(slots);
  },
);

test.each([
  ['America/New_York', '2030-11-02', '30 1 * * *', ['11-02T05:30', '11-03T05:30', '11-04T06:30']],
  ['Europe/Berlin', '2030-10-26', '30 2 * * *', ['10-26T00:30', '10-27T00:30', '10-28T01:30']],
])(
  'in %s, a time that autumn repeats fires once, despite restarts',
  (timezone, day, cron, slots) => {
    const world = new World({ cron, timezone }, day);
    for (let step = 0; step < 3 * 24 * 3; step += 1) {
      world.clock.advance(20 * MINUTE_MS);
      world.restartAfter(0);
    }
    expect(world.fired).toEqual(slots);
  },
);

test.each([
  ['0 2,14 * * *', '2030-03-31', ['03-31T01:00', '03-31T12:00']],
  ['0 2,14 * * *', '2030-10-26T23:00Z', ['10-27T00:00', '10-27T13:00']],
  ['0,30 2 * * *', '2030-03-31', ['03-31T01:00']],
  ['30 2-3 * * *', '2030-10-26T23:00Z', ['10-27T00:30', '10-27T02:30']],
])('each time of %s is a fixed one on the day after %s', (cron, start, slots) => {
  const world = new World({ cron, timezone: 'Europe/Berlin' }, start);
  world.clock.advance(20 * HOUR_MS);
  expect(world.fired).toEqual(slots);
});

test.each([
  [{ cron: '0 * * * *' }, '2030-03-10T04:00Z'],
  [{ cron: '0 * * * *' }, '2030-11-03T03:00Z'],
  [{ every: '1h' }, '2030-03-10T04:00Z'],
  [{ every: '1h' }, '2030-11-03T03:00Z'],
])('%j keeps its pace through the change after %s', (timing, start) => {
  const world = new World({ ...timing, timezone: 'America/New_York' }, start);
  world.clock.advance(6 * HOUR_MS);
  expect(world.slots).toEqual([1, 2, 3, 4, 5, 6].map((n) => Date.parse(start) + n * HOUR_MS));
});

const ABSENCES: [string, (world: World) => void][] = [
  ['not running', (world) => world.restartAfter(3.5 * HOUR_MS)],
  [
    'asleep',
    ({ clock }) => {
      clock.jump(3.5 * HOUR_MS);
      clock.advance(MINUTE_MS);
    },
  ],
  [
    'paused',
    ({ scheduler, clock }) => {
      scheduler.setPaused(true);
      clock.advance(3.5 * HOUR_MS);
      scheduler.setPaused(false);
    },
  ],
];

test.each(ABSENCES)('slots missed while %s get one late run, or none', (cause, miss) => {
  const reason = expect.stringContaining(cause);
  const at = (hour: number) => Date.UTC(2030, 0, 1, hour);
  const once = new World({ every: '1h' });
  const skip = new World({ every: '1h', missed: 'skip' });
  for (const world of [once, skip]) {
    miss(world);
    world.clock.advance(HOUR_MS);
  }
  expect(once.records).toMatchObject([
    { status: 'skipped', first_slot: at(1), slot: at(2), reason },
    { trigger: 'catch_up', slot: at(3), reason },
    { trigger: 'schedule', slot: at(4) },
  ]);
  expect(skip.records).toMatchObject([
    { status: 'skipped', first_slot: at(1), slot: at(3), reason },
    { trigger: 'schedule', slot: at(4) },
  ]);
  expect([once.slots, skip.slots]).toEqual([[at(3), at(4)], [at(4)]]);
});

test('years of missed seconds are passed over without counting them', () => {
  const world = new World({ cron: '* * * * * *', timezone: 'UTC' });
  world.restartAfter(3000 * DAY_MS);
  expect(world.slots).toEqual([world.clock.now()]);
});

test('slots that would overlap a run share one record that says so', () => {
  const world = new World({ every: '1m' });
  world.obstacle = 'Still going.';
  world.clock.advance(30 * MINUTE_MS);
  world.obstacle = undefined;
  world.clock.advance(MINUTE_MS);
  expect(world.fired).toEqual(['01-01T00:31']);
  expect(world.records).toMatchObject([{ status: 'skipped', reason: 'Still going.' }, {}]);
});

test('a clock that is set back repeats no slot', () => {
  const world = new World({ cron: '0 * * * *', timezone: 'UTC' });
  world.clock.advance(2.5 * HOUR_MS);
  world.clock.jump(-2 * HOUR_MS);
  world.clock.advance(MINUTE_MS);
  expect(stamp(world.scheduler.nextRunOf('t'))).toBe('01-01T03:00');
  expect(world.records.at(-1).reason).toContain('set back');
  world.clock.advance(3 * HOUR_MS);
  expect(world.fired).toEqual(['01-01T01:00', '01-01T02:00', '01-01T03:00']);
});

test('a clock that was wrongly years ahead does not silence the task', () => {
  const world = new World({ every: '1h', missed: 'skip' });
  for (const jump of [1000 * DAY_MS, -1000 * DAY_MS]) {
    world.clock.jump(jump + 2 * MINUTE_MS);
    world.clock.advance(MINUTE_MS);
  }
  world.clock.advance(HOUR_MS);
  expect(world.fired).toEqual(['01-01T01:00']);
});

test('only a change of schedule restarts an interval, and a disabled task owes nothing', () => {
  const world = new World({ every: '1h' });
  world.clock.advance(40 * MINUTE_MS);
  world.edit({ command: 'false', every: '60 minutes' });
  world.clock.advance(40 * MINUTE_MS);
  world.edit({ enabled: false });
  world.clock.advance(3 * HOUR_MS);
  world.edit({ enabled: true });
  world.clock.advance(HOUR_MS);
  world.edit({ every: '2h' });
  world.clock.advance(2 * HOUR_MS);
  expect(world.fired).toEqual(['01-01T01:00', '01-01T05:00', '01-01T07:20']);
});

test('a run that cannot be recorded waits until it can', () => {
  const world = new World({ every: '1h' });
  const insert = vi.spyOn(world.store, 'insert').mockImplementation(() => {
    throw new Error('the disk is full');
  });
  world.clock.advance(HOUR_MS);
  expect(world.fired).toEqual([]);
  expect(world.alerts.list()).toMatchObject([{ text: expect.stringContaining('disk is full') }]);
  insert.mockRestore();
  world.clock.advance(MINUTE_MS);
  expect([world.fired, world.alerts.list()]).toEqual([['01-01T01:00'], []]);
});

test('whatever happens to the app and the clock, no slot fires twice and the task goes on', () => {
  const span = fc.integer({ min: 0, max: 2 * HOUR_MS });
  const step = fc.tuple(fc.constantFrom('wait', 'down', 'sleep', 'rewind', 'pause'), span);
  const timing = fc.constantFrom(
    { every: '17m' },
    { cron: '*/20 * * * *', timezone: 'Europe/Berlin' },
  );
  const property = fc.property(timing, fc.array(step, { maxLength: 15 }), (fields, steps) => {
    const world = new World(fields, '2030-10-26T22:00Z');
    for (const [event, ms] of steps) {
      if (event === 'down') world.restartAfter(ms);
      else if (event === 'sleep') world.clock.jump(ms);
      else if (event === 'rewind') world.clock.jump(-ms);
      world.scheduler.setPaused(event === 'pause');
      world.clock.advance(event === 'wait' || event === 'pause' ? ms : 0);
    }
    world.scheduler.setPaused(false);
    const before = world.slots.length;
    world.clock.advance(Math.max(0, Math.max(...world.slots) - world.clock.now()) + 3 * HOUR_MS);
    expect(new Set(world.slots).size).toBe(world.slots.length);
    expect(world.slots.length).toBeGreaterThan(before);
    expect(world.alerts.list()).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: process.env.WATCHDECK_FULL ? 2000 : 60 });
});
