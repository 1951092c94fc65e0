import { describe, expect, it } from 'vitest';
import { TRUNCATION_MARKER } from '../supervisor/features/monitors/event-lines';
import { AWAKE_LINGER_MS } from '../supervisor/features/status/status-board';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { waitFor } from '../supervisor/testing/wait-for';
import { eventsIn, Puppet } from './testing/puppet';
import { Rig } from './testing/rig';

async function setUp(config?: string) {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock, config });
  const root = { sessionId: rig.sessionId, owner: '/root' };
  return {
    clock,
    rig,
    collect: async () => (await rig.call('Wait', { timeout_ms: 0 })).notices,
    unread: () => rig.supervisor.mailbox.unread(root),
    watch: (command: string, input = {}) =>
      rig.call('Monitor', { command, description: 'test', ...input }),
  };
}

describe('starting a monitor', () => {
  it('returns at once, confined, with its expiry', async () => {
    const { watch, clock } = await setUp();
    expect(await watch('sleep 600')).toMatchObject({
      state: 'running',
      expires_at: clock.now() + 300_000,
      sandbox: { enforcement: 'full' },
      isError: false,
    });
  });

  it('takes a timeout from a second to an hour, and refuses what it cannot honour', async () => {
    const { watch } = await setUp();
    for (const timeout_ms of [1000, 3_600_000]) {
      expect((await watch('sleep 600', { timeout_ms })).state).toBe('running');
    }
    const wrong = [
      { timeout_ms: 999 },
      { timeout_ms: 3_600_001 },
      { description: ' ' },
      { tty: true },
    ];
    for (const input of wrong) {
      const { error } = await watch('sleep 600', input);
      expect(error).toMatchObject({ code: 'invalid_input' });
      expect(error.message).toContain(Object.keys(input)[0]);
    }
  });

  it('is for the root agent alone, and takes no input', async () => {
    const { rig, watch } = await setUp();
    const input = { command: 'sleep 600', description: 'test' };
    expect((await rig.call('Monitor', input, { owner: '/root/a' })).error.code).toBe('root_only');
    const { execution_id } = await watch('sleep 600');
    const typed = await rig.call('WriteStdin', { execution_id, chars: 'y\n' });
    expect(typed.error.code).toBe('no_terminal');
    expect((await rig.call('ListExecutions')).executions).toMatchObject([{ kind: 'monitor' }]);
  });

  it('is judged as Bash is', async () => {
    const { rig, watch } = await setUp();
    const escalated = { sandbox_permissions: 'require_escalated', justification: 'A test.' };
    const asked = watch('echo never', escalated);
    await rig.operator('approvals.deny', { id: (await rig.nextCard()).id });
    expect(await asked).toMatchObject({ ending: 'denied', isError: true });
    expect(await watch('true', { workdir: 'missing' })).toMatchObject({ isError: true });
  });

  it('fixes its expiry when it starts, not while it is queued', async () => {
    const { rig, watch, clock, collect } = await setUp('max_running: 1');
    const first = await Puppet.monitor(rig);
    const { execution_id, ...queued } = await watch('sleep 600', { timeout_ms: 1000 });
    expect(queued.state).toBe('queued');
    expect(queued.expires_at).toBeUndefined();
    clock.advance(5000);
    await first.exit();
    const record = () => rig.supervisor.executions.get(execution_id);
    expect(await waitFor(() => record().expires_at)).toBe(clock.now() + 1000);
    clock.advance(999);
    expect(record().state).toBe('running');
    clock.advance(1);
    expect((await rig.finished(execution_id)).ending).toBe('timed_out');
    expect((await collect()).at(-1)).toMatchObject({ kind: 'expired', execution_id });
  });

  it('lets the machine sleep, unlike a command', async () => {
    const { rig, watch, clock } = await setUp();
    await watch('sleep 600');
    const isAwake = () => rig.supervisor.status.current.keep_awake;
    expect(isAwake()).toBe(false);
    await rig.bash('true');
    expect(isAwake()).toBe(true);
    clock.advance(AWAKE_LINGER_MS);
    expect(isAwake()).toBe(false);
  });
});

describe('events', () => {
  it('are the lines of stdout, even of a command that ends at once', async () => {
    const { rig, watch, collect } = await setUp();
    const started = await watch(String.raw`printf 'a\r\n\n'; echo oops >&2; printf last; exit 3`);
    const { execution_id } = started;
    expect(await rig.finished(execution_id)).toMatchObject({ exit_code: 3, event_count: 3 });
    const notices = [...started.notices, ...(await collect())];
    expect(notices).toMatchObject([{ kind: 'completion', text: expect.stringMatching(/code 3/) }]);
    expect(eventsIn(notices)).toEqual(['a', '', 'last']);
    expect(notices[0].text).not.toContain('oops');
    expect((await rig.call('WriteStdin', { execution_id })).output).toContain('oops');
  });

  it('are batched over 200 ms from the first', async () => {
    const { rig, clock, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await puppet.say('one\n');
    clock.advance(199);
    await puppet.say('two\nthr');
    expect(await collect()).toEqual([]);
    clock.advance(1);
    const notices = await collect();
    expect(notices).toMatchObject([{ kind: 'events', execution_id: puppet.id }]);
    expect(eventsIn(notices)).toEqual(['one', 'two']);
    expect(puppet.record.event_count).toBe(2);
  });

  it('keep 2,000 characters a line, of any width', async () => {
    const { rig, clock, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    for (const character of ['x', '🐢']) {
      const line = character.repeat(2000);
      for (const [said, kept] of [
        [line, line],
        [line + character, line + TRUNCATION_MARKER],
      ]) {
        await puppet.say(`${said}\r\n`);
        clock.advance(200);
        expect(eventsIn(await collect())).toEqual([kept]);
      }
    }
  });

  it('fill 8 KiB a batch, and count the rest', async () => {
    const { rig, clock, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    const full = `${'x'.repeat(1023)}\n`.repeat(8);
    await puppet.say(full);
    clock.advance(200);
    const [whole] = await collect();
    expect(eventsIn([whole])).toHaveLength(8);
    expect(whole.text).not.toContain('omitted');
    await puppet.say(`${full}\n`);
    clock.advance(200);
    const [cut] = await collect();
    expect(eventsIn([cut])).toHaveLength(8);
    expect(cut.text).toContain(
      `1 more line omitted; the whole output is at ${puppet.record.artifact}`,
    );
  });

  it('and polls each have their own cursor', async () => {
    const { rig, clock, collect, unread } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await puppet.say('one\n');
    const { observer } = rig.supervisor;
    expect(observer.observe(puppet.record, 1000).output).toBe('one\n');
    clock.advance(200);
    expect(observer.observe(puppet.record, 1000).output).toBe('');
    expect(unread()).toMatchObject([{ wakes: true }]);
    await puppet.say('two\n');
    clock.advance(200);
    expect(eventsIn(await collect())).toEqual(['one', 'two']);
    expect(observer.observe(puppet.record, 1000).output).toBe('two\n');
  });
});

describe('a flood', () => {
  it('begins at the 101st event of a rolling minute', async () => {
    const { rig, clock, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await puppet.say('a\n'.repeat(60));
    clock.advance(1);
    await puppet.say('b\n'.repeat(40));
    clock.advance(59_999);
    await puppet.say('c\n'.repeat(60));
    expect(puppet.record.state).toBe('running');
    await collect();
    await puppet.say('d\nunread\n');
    expect(await rig.finished(puppet.id)).toMatchObject({ ending: 'stopped', event_count: 161 });
    const { notices, timed_out } = await rig.call('Wait', { timeout_ms: 0 });
    expect(timed_out).toBe(false);
    expect(notices).toMatchObject([{ kind: 'flood', text: expect.stringMatching(/100 events/) }]);
    expect(eventsIn(notices)).toEqual([...'c'.repeat(60), 'd']);
  });

  it('begins above 64 KiB of unread events, and loses none of them', async () => {
    const { rig, clock, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    const fill = async (batches: number) => {
      for (let batch = 0; batch < batches; batch += 1) {
        await puppet.say(`${'x'.repeat(1023)}\n`.repeat(8));
        clock.advance(200);
      }
    };
    await fill(2);
    await collect();
    await fill(8);
    expect(puppet.record.state).toBe('running');
    await puppet.say('\n');
    clock.advance(200);
    await rig.finished(puppet.id);
    const notices = [...(await collect()), ...(await collect()), ...(await collect())];
    expect(notices.at(-1)).toMatchObject({ kind: 'flood', text: expect.stringMatching(/64 KiB/) });
    expect(eventsIn(notices)).toHaveLength(65);
  });
});

describe('the ending', () => {
  it('by a stop wakes nobody, and comes with the next result, with pending events', async () => {
    const { rig, unread, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await puppet.say('pending\n');
    const stopped = await rig.call('StopExecution', { execution_id: puppet.id });
    expect(stopped).toMatchObject({ ending: 'stopped', notices: [] });
    expect(unread()).toMatchObject([{ kind: 'stopped', wakes: false }]);
    expect(eventsIn(await collect())).toEqual(['pending']);
  });

  it('by an interrupt wakes', async () => {
    const { rig, unread } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await rig.operator('executions.interrupt', { execution_id: puppet.id });
    expect((await rig.finished(puppet.id)).ending).toBe('interrupted');
    expect(unread()).toMatchObject([{ kind: 'completion', wakes: true }]);
  });

  it('once seen by a poll wakes nobody, and its notices still come', async () => {
    const { rig, clock, unread, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await puppet.say('one\n');
    clock.advance(200);
    await puppet.say('two\n');
    rig.supervisor.observer.observe(await puppet.exit(), 1000);
    expect(unread()).toMatchObject([{ wakes: false }, { wakes: false }]);
    expect(eventsIn(await collect())).toEqual(['one', 'two']);
  });

  it('can be polled for 60 s, and then gives its facts and its artifact', async () => {
    const { rig, clock, watch } = await setUp();
    const [early, late] = [await watch('echo said'), await watch('echo said')];
    await Promise.all([early, late].map(({ execution_id }) => rig.finished(execution_id)));
    const poll = ({ execution_id }: typeof early) => rig.call('WriteStdin', { execution_id });
    clock.advance(59_999);
    expect((await poll(early)).output).toBe('said\n');
    clock.advance(1);
    expect(await poll(late)).toMatchObject({ output: '', exit_code: 0, artifact: late.artifact });
  });

  it('by a restart is final, and keeps its events', async () => {
    const { rig, collect } = await setUp();
    const puppet = await Puppet.monitor(rig);
    await puppet.say('before\n');
    await rig.restart();
    expect(rig.supervisor.executions.allLive()).toEqual([]);
    expect(eventsIn(await collect())).toEqual(['before']);
  });
});
