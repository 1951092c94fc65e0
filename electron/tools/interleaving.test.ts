import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { eventsIn, Puppet } from './testing/puppet';
import { Rig } from './testing/rig';

const SEEDS = process.env.WATCHDECK_FULL === '1' ? 200 : 8;
/** With at most a second each, the steps stay inside the polling window and under a flood. */
const STEPS = 50;
const MONITOR_MS = 2000;

const ACTIONS = {
  startCommand: 2,
  startMonitor: 4,
  say: 8,
  write: 4,
  poll: 5,
  tick: 5,
  interrupt: 1,
  stop: 1,
  exit: 2,
  /** Several reasons to end, all at once. */
  race: 2,
  collect: 2,
  dropResult: 2,
  restart: 1,
};

const anyStep = fc.record({
  action: fc.oneof(
    ...Object.entries(ACTIONS).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })),
  ),
  pick: fc.nat(2),
  ms: fc.constantFrom(50, 200, 750),
  text: fc.constantFrom('line\n', '\n', 'half', 'é🐢\ntwo\n'),
});

/** What the model knows of one execution. */
interface Tracked {
  puppet: Puppet;
  /** The endings that something has given it a reason for. */
  possible: Set<string>;
  polled: string;
  finishes: number;
  /** Its finished record, as it was last announced. */
  announced?: object;
}

/** A checkpoint that outlasts its wait, or a restart, is added to the finished record afterwards. */
function addsOnlyItsChanges(before, after) {
  if (before === undefined || isDeepStrictEqual(before, after)) return false;
  const rest = ({ changes, checkpoint, ...others }) => JSON.parse(JSON.stringify(others));
  return isDeepStrictEqual(rest(before), rest(after));
}

/** One agent's view: everything that it was told, beside everything that was done. */
class World {
  readonly tracked: Tracked[] = [];
  readonly notices: { id: number; kind: string; execution_id: string; text: string }[] = [];

  constructor(
    readonly rig: Rig,
    private readonly clock: ManualClock,
  ) {
    this.countFinishes();
  }

  /** Takes results in the order of their arrival, which waiting for an acknowledgement would mix. */
  async call(tool: string, input: object) {
    const { client } = this.rig;
    const { facts, receipt } = await client.request('agent.call', { tool, input });
    const result: Record<string, any> = facts;
    expect(result.error).toBeUndefined();
    this.notices.push(...result.notices);
    const subject = this.tracked.find(({ puppet }) => puppet.id === result.execution_id);
    if (subject) subject.polled += result.output;
    await client.acknowledge(receipt, true);
    return result;
  }

  /** Makes a call that waits for the shortest yield, and lets that time pass. */
  async callAndYield(tool: string, input: object) {
    const result = this.call(tool, { ...input, yield_time_ms: 250 });
    // Calls are taken in order, so this answer shows that the first one is waiting.
    await this.rig.call('ListExecutions', {}, { owner: '/root/bystander' });
    this.tick({ ms: 250 });
    return result;
  }

  async startCommand() {
    const puppet = new Puppet(this.rig);
    await this.track(puppet, await this.callAndYield('Bash', { command: puppet.command }));
  }

  async startMonitor() {
    const puppet = new Puppet(this.rig);
    const input = { command: puppet.command, description: 'puppet', timeout_ms: MONITOR_MS };
    await this.track(puppet, await this.call('Monitor', input));
  }

  async say({ text }, subject: Tracked) {
    if (subject.possible.size === 0) await subject.puppet.say(text);
  }

  write({ text }, subject: Tracked) {
    if (subject.possible.size === 0) subject.puppet.write(text);
  }

  poll(_step, { puppet }: Tracked) {
    return this.callAndYield('WriteStdin', { execution_id: puppet.id });
  }

  tick({ ms }) {
    this.clock.advance(ms);
    for (const { puppet, possible } of this.tracked) {
      if (puppet.record.expires_at <= this.clock.now()) possible.add('timed_out');
    }
  }

  interrupt(_step, { puppet, possible }: Tracked) {
    possible.add('interrupted');
    return this.callAndYield('WriteStdin', { execution_id: puppet.id, chars: '\u0003' });
  }

  stop(_step, { puppet, possible }: Tracked) {
    possible.add('stopped');
    return this.call('StopExecution', { execution_id: puppet.id });
  }

  exit(_step, { puppet, possible }: Tracked) {
    possible.add('exited');
    void puppet.exit();
  }

  race(step, subject: Tracked) {
    this.write(step, subject);
    this.exit(step, subject);
    return Promise.all([this.interrupt(step, subject), this.stop(step, subject)]);
  }

  collect() {
    return this.call('Wait', { timeout_ms: 0 });
  }

  /** A result that the bridge could not pass on. */
  async dropResult() {
    const { client } = this.rig;
    const { receipt } = await client.request('agent.call', { tool: 'ListExecutions' });
    await client.acknowledge(receipt, false);
  }

  /** With a result on its way, which is never acknowledged. */
  async restart() {
    for (const { possible } of this.tracked) possible.add('stopped');
    await this.rig.client.request('agent.call', { tool: 'ListExecutions' });
    await this.rig.restart();
    this.countFinishes();
  }

  private async track(puppet: Puppet, { execution_id, output }: Record<string, any>) {
    await puppet.attach(execution_id);
    this.tracked.push({ puppet, possible: new Set(), polled: output, finishes: 0 });
  }

  private countFinishes() {
    this.rig.supervisor.services.bus.subscribe(({ event }) => {
      if (event.type !== 'execution' || event.execution.state !== 'finished') return;
      const subject = this.tracked.find(({ puppet }) => puppet.id === event.execution.execution_id);
      if (!addsOnlyItsChanges(subject.announced, event.execution)) subject.finishes += 1;
      subject.announced = event.execution;
    });
  }
}

function checkExecution(world: World, { puppet, possible, polled, finishes }: Tracked) {
  const { record } = puppet;
  expect(finishes).toBe(1);
  expect([...possible]).toContain(record.ending);

  const path = world.rig.supervisor.output.rawPath(record);
  const spool = existsSync(path) ? readFileSync(path, 'utf8') : '';
  expect(polled).toBe(spool);
  expect(record.ending === 'exited' ? puppet.said : puppet.said.slice(0, spool.length)).toBe(spool);

  const own = world.notices.filter(({ execution_id }) => execution_id === puppet.id);
  const kind = { stopped: 'stopped', timed_out: 'expired' }[record.ending] ?? 'completion';
  expect(own.filter((notice) => notice.kind !== 'events')).toMatchObject([{ kind }]);
  if (record.kind !== 'monitor') return;
  const lines = spool === '' ? [] : spool.replace(/\n$/, '').split('\n');
  expect(eventsIn(own.toSorted((one, other) => one.id - other.id))).toEqual(lines);
  expect(record.event_count).toBe(lines.length);
}

it.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'ends each execution once, and loses or doubles no notice or output, with seed %i',
  async (seed) => {
    const clock = new ManualClock();
    const world = new World(await Rig.start({ clock }), clock);
    await world.startMonitor();
    for (const step of fc.sample(anyStep, { seed, numRuns: STEPS, unbiased: true })) {
      await world[step.action](step, world.tracked.at(-1 - step.pick) ?? world.tracked[0]);
    }

    for (const subject of world.tracked) {
      world.exit({}, subject);
      await world.rig.finished(subject.puppet.id);
      await world.poll({}, subject);
    }
    await world.collect();
    for (const subject of world.tracked) checkExecution(world, subject);
    const page = { session_id: world.rig.sessionId, limit: 2000 };
    const { events } = await world.rig.operator('sessions.transcript', page);
    const posted = events.flatMap(({ detail }) =>
      detail.kind === 'notice' ? detail.notice.id : [],
    );
    expect(world.notices.map(({ id }) => id).sort((one, other) => one - other)).toEqual(posted);
  },
);
