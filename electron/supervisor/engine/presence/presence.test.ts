import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AgentClient, type Attachment } from '../../../gateway/agent-client';
import { Rig } from '../../../tools/testing/rig';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';
import { tempFolderOf } from '../sandbox/session-folders';
import { RECONNECT_GRACE_MS, RETIRE_AFTER_MS } from './presence';

const CLIENT = { name: 'A client', own_shell: 'unknown', wake: 'wait' } as const;

async function start() {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock });
  const arrive = (attachment: Partial<Attachment> = {}) =>
    AgentClient.attach(rig.places, {
      workspace: rig.scratch.workspace,
      client: CLIENT,
      ...attachment,
    });
  const session = (client: AgentClient) =>
    rig.supervisor.sessions.all().find(({ id }) => id === client.session.id);
  const leave = async (client: AgentClient) => {
    client.channel.close();
    await waitFor(() => !session(client).connected);
  };
  /** Starts a command with nobody waiting on it, and gives its id. */
  const yielded = async (client: AgentClient, input: object, tool = 'Bash') => {
    const answer = client.request('agent.call', { tool, input });
    const { record } = await waitFor(() =>
      rig.supervisor.executions.allLive(client.session.id).find((live) => live.isInForeground),
    );
    clock.advance(45_000);
    await answer;
    return record.execution_id;
  };
  return { rig, clock, arrive, session, leave, yielded };
}

async function bash(client: AgentClient, command: string) {
  return (await client.request('agent.call', { tool: 'Bash', input: { command } })).facts;
}

describe('when a client leaves', () => {
  test('its foreground work is stopped and its cards are withdrawn at once', async () => {
    const { rig, arrive, leave, yielded } = await start();
    const client = await arrive();
    const bypass = { sandbox_permissions: 'require_escalated', justification: 'Why not' };
    const asking = await yielded(client, { command: 'true', ...bypass });
    bash(client, 'echo begun; sleep 600').catch(() => {});
    const running = await waitFor(() =>
      rig.supervisor.executions.allLive().find(({ record }) => record.output_bytes > 0),
    );
    await leave(client);
    expect(await running.finished).toMatchObject({ ending: 'stopped' });
    expect(await rig.finished(asking)).toMatchObject({ ending: 'cancelled' });
    expect(rig.supervisor.approvals.inbox.list()).toEqual([]);
  });

  test('its yielded work survives a reconnection, and stops after the grace', async () => {
    const { rig, clock, arrive, leave, yielded } = await start();
    const first = await arrive({ resume_key: 'talk' });
    const id = await yielded(first, { command: 'sleep 600' });
    await leave(first);
    clock.advance(RECONNECT_GRACE_MS - 1);
    const second = await arrive({ resume_key: 'talk' });
    clock.advance(RECONNECT_GRACE_MS);
    expect(rig.supervisor.executions.get(id).state).not.toMatch(/stopping|finished/);
    await leave(second);
    clock.advance(RECONNECT_GRACE_MS);
    expect(await rig.finished(id)).toMatchObject({ diagnostic: expect.stringContaining('left') });
  });

  test('a "watchdeck run" in its session goes on, and keeps its card', async () => {
    const { rig, clock, arrive, leave } = await start();
    const client = await arrive({ session_id: rig.sessionId });
    await rig.operator('sessions.update', { session_id: rig.sessionId, mode: 'ask' });
    rig.client.request('agent.run', { command: 'touch made' }).catch(() => {});
    const { execution_id } = await rig.nextCard();
    await leave(client);
    clock.advance(RECONNECT_GRACE_MS);
    await rig.call('ListExecutions');
    expect(rig.supervisor.executions.get(execution_id).state).toBe('awaiting_approval');
  });

  test('a card that its call was still waiting on is withdrawn', async () => {
    const { rig, arrive, leave } = await start();
    const client = await arrive();
    const input = {
      command: 'true',
      sandbox_permissions: 'require_escalated',
      justification: 'Why',
    };
    client.request('agent.call', { tool: 'Bash', input }).catch(() => {});
    const { execution_id } = await rig.nextCard();
    await leave(client);
    expect(await rig.finished(execution_id)).toMatchObject({ ending: 'cancelled' });
  });

  test('a durable job goes on, and keeps its session in view until well after its end', async () => {
    const { rig, clock, arrive, leave, session } = await start();
    const client = await arrive();
    const input = {
      action: 'run',
      input: { command: 'sleep 600', async: true },
      reasoning: 'Test',
    };
    await client.request('agent.call', { tool: 'shell', input });
    await waitFor(() => rig.supervisor.executions.allLive()[0]?.record.state === 'running');
    await leave(client);
    clock.advance(2 * RETIRE_AFTER_MS);
    expect(rig.supervisor.executions.allLive()).toMatchObject([{ record: { state: 'running' } }]);
    expect(session(client).archived).toBe(false);

    await rig.operator('executions.stopAll', {});
    clock.advance(RETIRE_AFTER_MS);
    expect(session(client).archived).toBe(false);
    clock.advance(RETIRE_AFTER_MS);
    expect(session(client).archived).toBe(true);
  });

  test("a session in which nothing happened is removed, unless it is the operator's", async () => {
    const { rig, clock, arrive, leave, session } = await start();
    const made = await rig.operator('sessions.create', { workspace: rig.scratch.workspace });
    const [anonymous, named] = [await arrive(), await arrive({ session_id: made.id })];
    await Promise.all([leave(anonymous), leave(named)]);
    clock.advance(2 * RETIRE_AFTER_MS);
    expect(session(anonymous)).toBeUndefined();
    expect(session(named)).toMatchObject({ archived: false });
  });

  test('its session is put away in the end, and a conversation still returns to its own', async () => {
    const { rig, clock, arrive, leave, session } = await start();
    const [anonymous, known] = [await arrive(), await arrive({ resume_key: 'talk' })];
    const hasTemp = (client: AgentClient) =>
      existsSync(tempFolderOf(rig.places, client.session.id));
    for (const client of [anonymous, known]) await bash(client, 'touch "$TMPDIR/file"');
    await rig.restart();
    clock.advance(RETIRE_AFTER_MS - 1);
    expect([hasTemp(anonymous), hasTemp(known)]).toEqual([true, true]);

    clock.advance(1);
    await waitFor(() => !hasTemp(anonymous) && !hasTemp(known));
    expect(session(anonymous)).toMatchObject({ archived: true, closed_at: expect.any(Number) });
    expect(session(known)).toMatchObject({ archived: true });
    const resumed = await arrive({ resume_key: 'talk' });
    expect(resumed.session).toMatchObject({ id: known.session.id, archived: false });
    expect(await bash(resumed, 'touch "$TMPDIR/file"')).toMatchObject({ exit_code: 0 });
    clock.advance(2 * RETIRE_AFTER_MS);
    await leave(resumed);
    clock.advance(RETIRE_AFTER_MS - 1);
    expect(session(resumed).archived).toBe(false);
  });
});

describe('a launch', () => {
  const terminal = (name: string) => ({
    launch: name,
    environment: { PATH: '/usr/bin:/bin', TERMINAL: name, [`${name}_TOKEN`]: 'secret' },
  });

  test('hands its environment and settings to the conversation that it resumes', async () => {
    const { rig, arrive, session } = await start();
    const earlier = await arrive({ resume_key: 'talk' });
    await bash(earlier, 'true');
    const launch = await arrive(terminal('second'));
    await rig.operator('sessions.update', { session_id: launch.session.id, tier: 'read-only' });

    const resumed = await arrive({ launch: 'second', resume_key: 'talk' });

    const expected = { id: earlier.session.id, withheld: ['second_TOKEN'], tier: 'read-only' };
    expect(resumed.session).toMatchObject(expected);
    expect(await bash(resumed, 'echo $TERMINAL$second_TOKEN')).toMatchObject({
      output: 'second\n',
    });
    expect(session(launch)).toBeUndefined();
    expect((await arrive({ launch: 'second' })).session.id).toBe(earlier.session.id);
  });

  test('gives a further conversation a session of its own, where calls tell them apart', async () => {
    const { rig, arrive } = await start();
    const { id } = (await arrive(terminal('one'))).session;
    const first = await arrive({ launch: 'one', resume_key: 'first' });
    await bash(first, 'true');
    await rig.operator('sessions.update', { session_id: id, mode: 'ask' });
    const sharing = await arrive({ launch: 'one', resume_key: 'shared', shares_session: true });
    const further = await arrive({ launch: 'one', resume_key: 'further' });
    expect([first.session.id, sharing.session.id]).toEqual([id, id]);
    expect(further.session.id).not.toBe(id);
    expect(further.session).toMatchObject({ mode: 'ask', withheld: ['one_TOKEN'] });
  });

  test('follows its client into another folder, and a conversation leaves its old one', async () => {
    const { rig, arrive } = await start();
    const workspace = join(rig.scratch.root, 'worktree');
    mkdirSync(workspace);
    await bash(await arrive({ resume_key: 'talk' }), 'true');
    await arrive(terminal('one'));
    const moved = await arrive({ launch: 'one', resume_key: 'talk', workspace });
    expect(moved.session).toMatchObject({ workspace, withheld: ['one_TOKEN'] });
  });

  test('gets no new session once the operator has closed its own', async () => {
    const { rig, arrive } = await start();
    const launch = await arrive(terminal('one'));
    await rig.operator('sessions.close', { session_id: launch.session.id });
    const arriving = arrive({ launch: 'one', resume_key: 'talk' });
    await expect(arriving).rejects.toMatchObject({ code: 'session_closed' });
  });
});
