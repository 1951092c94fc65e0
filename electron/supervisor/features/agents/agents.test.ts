import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentReport, ClientPrompt, ToolUse } from '@shared/turn';
import { describe, expect, it } from 'vitest';
import { AgentClient } from '../../../gateway/agent-client';
import { Rig } from '../../../tools/testing/rig';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';
import { BRIDGE_GRACE_MS } from './bridges';

const CLIENT = { name: 'Scripted', own_shell: 'off', wake: 'wait' } as const;
const QUESTION: ClientPrompt = {
  kind: 'question',
  call_id: 'ask-1',
  text: 'Which?',
  questions: [{ text: 'Which?', options: [{ label: 'Red' }, { label: 'Blue' }] }],
};

async function start(config?: string, clock?: ManualClock) {
  const rig = await Rig.start({ config, clock });
  const { workspace, home } = rig.scratch;
  const session_id = rig.sessionId as string;
  const connect = () => AgentClient.attach(rig.places, { workspace, session_id, client: CLIENT });
  let client = await connect();
  const session = () => rig.supervisor.sessions.get(session_id);
  const items = () => rig.supervisor.approvals.items.list();
  return {
    ...{ rig, workspace, home, session_id, session, items },
    client: () => client,
    reconnect: async () => {
      client = await connect();
    },
    report: (report: AgentReport) => client.request('agent.report', { report }),
    ask: (prompt: ClientPrompt, signal?: AbortSignal) =>
      client.request('agent.ask', { prompt }, signal),
    gate: (use: ToolUse, call_id = 'call-1') =>
      client.request('agent.beforeTool', { call: { call_id, tool: 'Tool', use } }),
    state: (state: string) => waitFor(() => session().agent_state === state || undefined),
    nextItem: () => waitFor(() => items()[0]),
    details: () =>
      rig.supervisor.transcript.page({ session_id, limit: 99 }).events.map(({ detail }) => detail),
  };
}

describe('a turn', () => {
  it('goes through working, asking and finished, with its edit in the transcript', async () => {
    const { rig, workspace, report, ask, gate, session, items, nextItem, details } = await start();
    const heard: string[] = [];
    rig.supervisor.agents.observe({
      turnStarted: () => heard.push('start'),
      beforeEdit: async ({ paths }) => {
        await new Promise((resolve) => setImmediate(resolve));
        heard.push(`before ${paths}`);
      },
      afterEdit: (_edit, { changes }) => heard.push(`after ${changes.length}`),
      turnEnded: (_turn, ending) => heard.push(ending),
    });
    expect(session().agent_state).toBe('unknown');
    await report({ kind: 'prompt', text: 'Fix the total\nand test it' });
    expect(session()).toMatchObject({
      agent_state: 'working',
      title: expect.stringMatching(/^Fix the total/),
    });

    const file = join(workspace, 'a.txt');
    writeFileSync(file, 'one\n');
    expect(await gate({ kind: 'edit', paths: ['a.txt'] })).toEqual({ verdict: 'pass' });
    expect(heard).toEqual(['start', `before ${file}`]);
    await waitFor(() => session().doing === 'Editing a.txt' || undefined);
    writeFileSync(file, 'two\n');
    await report({ kind: 'tool_end', call_id: 'call-1' });

    const answer = ask(QUESTION);
    const { id } = await nextItem();
    expect(session().agent_state).toBe('asking');
    await rig.supervisor.approvals.items.respond(id, { verb: 'answer', answers: ['Blue'] });
    expect(await answer).toEqual({ verb: 'answer', answers: ['Blue'] });

    await report({ kind: 'turn_end', message: 'Done.', tokens: { input: 5, output: 2 } });
    expect(session()).toMatchObject({
      agent_state: 'finished',
      last_message: 'Done.',
      doing: undefined,
    });
    expect(items()).toMatchObject([{ kind: 'finished', text: 'Done.' }]);
    expect(heard.slice(2)).toEqual(['after 1', 'finished']);
    expect(details()).toMatchObject([
      { kind: 'prompt' },
      {
        kind: 'edit',
        changes: [{ kind: 'changed', path: 'a.txt', diff: '@@ -1,1 +1,1 @@\n-one\n+two' }],
      },
      { kind: 'asked', answer: 'Blue' },
      { kind: 'turn_end', text: 'Done.', tokens: { input: 5, output: 2 } },
    ]);
    await report({ kind: 'prompt', text: 'Again' });
    expect(items()).toEqual([]);
    expect(session().title).toMatch(/^Fix the total/);
  });

  it('lets a rename win over the title', async () => {
    const { rig, session_id, report, session } = await start();
    await rig.operator('sessions.update', { session_id, name: 'Mine' });
    await report({ kind: 'prompt', text: 'Theirs' });
    expect(session().title).toBe('Mine');
  });

  it('withdraws a prompt that is answered in the terminal, or cancelled', async () => {
    const { report, ask, items, nextItem, state } = await start();
    const answer = ask(QUESTION);
    await nextItem();
    await report({ kind: 'tool_end', call_id: 'ask-1' });
    expect(await answer).toBeNull();
    const cancel = new AbortController();
    ask(QUESTION, cancel.signal).catch(() => {});
    await nextItem();
    cancel.abort();
    await state('working');
    expect(items()).toEqual([]);
  });

  it('raises an alert for a client that dies in it, and none for a restart', async () => {
    const { rig, report, client, reconnect, session, items, state, details } = await start();
    await report({ kind: 'prompt', text: 'Go' });
    await rig.restart();
    expect(session().agent_state).toBe('unknown');
    expect(items()).toEqual([]);
    await reconnect();
    client().channel.close();
    await state('gone');
    expect(items()).toMatchObject([{ kind: 'alert' }]);
    expect(details().at(-1)).toMatchObject({ kind: 'turn_end', ending: 'lost' });
  });

  it('is unknown, with an alert, once its bridge has stayed away', async () => {
    const clock = new ManualClock();
    const { rig, workspace, session_id, report, session, items } = await start(undefined, clock);
    const attachment = { workspace, session_id, follows_turns: true };
    const bridge = await AgentClient.attach(rig.places, attachment);
    await report({ kind: 'prompt', text: 'Go' });
    clock.advance(BRIDGE_GRACE_MS);
    expect(session().agent_state).toBe('working');
    bridge.channel.close();
    await waitFor(() => {
      clock.advance(BRIDGE_GRACE_MS);
      return session().agent_state === 'unknown';
    });
    expect(items()).toMatchObject([{ text: expect.stringContaining('lost its bridge') }]);
    await report({ kind: 'prompt', text: 'Again' });
    expect([session().agent_state, items()]).toEqual(['working', []]);
  });

  it('raises an alert where it fails, until the next prompt', async () => {
    const { report, items, state } = await start();
    await report({ kind: 'prompt', text: 'Go' });
    await report({ kind: 'turn_end', ending: 'failed', message: 'Out of credit' });
    await state('idle');
    expect(items()).toMatchObject([{ kind: 'alert', text: expect.stringContaining('of credit') }]);
    await report({ kind: 'prompt', text: 'Again' });
    expect(items()).toEqual([]);
  });

  it('sends a reply as a prompt where the client takes one, and otherwise as mail', async () => {
    const { rig, report, client, items, nextItem } = await start();
    const reply = async (text: string) => {
      const { id } = await nextItem();
      await rig.supervisor.approvals.items.respond(id, { verb: 'answer', answers: [text] });
    };
    await report({ kind: 'prompt', text: 'Go' });
    await report({ kind: 'turn_end' });
    expect(items()).toMatchObject([{ reply_note: expect.stringContaining('Nothing can wake') }]);
    await reply('Commit it');
    expect((await rig.call('Wait', { timeout_ms: 0 })).text).toContain(
      'The operator replies: Commit it',
    );

    const message = client().request('agent.nextMessage', {});
    await report({ kind: 'prompt', text: 'Go' });
    await report({ kind: 'turn_end' });
    expect(items()).toMatchObject([{ reply_note: undefined }]);
    await reply('Push it');
    expect(await message).toBe('Push it');
  });

  it('stores no words without keep_prompts', async () => {
    const { report, session, items, details } = await start('keep_prompts: false\n');
    await report({ kind: 'prompt', text: 'private' });
    await report({ kind: 'turn_end', message: 'private' });
    expect(session().agent_state).toBe('finished');
    expect(JSON.stringify([session(), items(), details()])).not.toContain('private');
  });
});

describe("the gate on a client's file tools", () => {
  it('asks, refuses or keeps out of it, by where the path really leads', async () => {
    const { rig, workspace, home, gate } = await start(
      'protected_paths: { unreadable: [.env, "*.pem"] }\n',
    );
    writeFileSync(join(workspace, 'a.pem'), '');
    mkdirSync(join(home, '.ssh'), { recursive: true });
    symlinkSync(join(home, '.ssh'), join(workspace, 'keys'));
    const outcome = async (kind: 'edit' | 'read' | 'search', path: string) => {
      let isAnswered = false;
      const answer = gate({ kind, paths: [path], pattern: 'x' }).finally(() => {
        isAnswered = true;
      });
      const card = await waitFor(() => isAnswered || rig.supervisor.approvals.inbox.list()[0]);
      if (card === true) return (await answer).verdict;
      await rig.operator('approvals.deny', { id: card.id, note: 'Not there' });
      expect(await answer).toMatchObject({
        verdict: 'deny',
        reason: expect.stringContaining('Not there'),
      });
      return card.kind;
    };
    const cases = [
      ['edit', 'src/new.ts', 'pass'],
      ['edit', '../outside.txt', 'file_edit'],
      ['edit', '.git/hooks/pre-commit', 'file_edit'],
      ['edit', '.claude/settings.json', 'file_edit'],
      ['edit', '.claude/worktrees/w/src/a.ts', 'pass'],
      ['edit', '.claude/worktrees/w/.git', 'file_edit'],
      ['edit', 'keys/config', 'file_edit'],
      ['edit', 'keys/../beside-the-keys', 'file_edit'],
      ['edit', '~/.claude/plans/a.md', 'pass'],
      ['edit', '~/.claude/projects/p/memory/MEMORY.md', 'pass'],
      ['edit', join(rig.places.config, 'config.yml'), 'deny'],
      ['read', '/etc/hostname', 'pass'],
      ['read', 'keys/id_ed25519', 'file_read'],
      ['read', '~/.claude/skills/a/SKILL.md', 'pass'],
      ['read', '.env', 'deny'],
      ['read', 'a.pem', 'deny'],
      ['read', rig.places.state, 'deny'],
      ['search', '.', 'pass'],
      ['search', home, 'file_read'],
    ] as const;
    for (const [kind, path, expected] of cases) {
      expect([kind, path, await outcome(kind, path)]).toEqual([kind, path, expected]);
    }
  });

  it('asks once in a read-only session, also where the client would ask too', async () => {
    const { rig, session_id, gate, ask, items, state } = await start();
    await rig.operator('sessions.update', { session_id, tier: 'read-only' });
    const answer = gate({ kind: 'edit', paths: ['.claude/worktrees/w/a.txt'], diff: '+a' });
    const card = await rig.nextCard();
    expect(card).toMatchObject({ kind: 'file_edit', diff: '+a' });
    await state('asking');
    await rig.operator('approvals.approve', { id: card.id, scope: 'once' });
    expect(await answer).toEqual({ verdict: 'allow' });
    const prompt = { kind: 'permission', call_id: 'call-1', tool: 'Edit', text: 'a.txt' } as const;
    expect(await ask(prompt)).toEqual({ verb: 'approve' });
    expect(items()).toEqual([]);
  });

  it('holds an edit through a pause, and no read', async () => {
    const { rig, gate, session } = await start();
    rig.supervisor.executions.setPaused(true);
    const answer = gate({ kind: 'edit', paths: ['a.txt'] });
    await waitFor(() => session().doing === 'Paused before editing a.txt' || undefined);
    const read = gate({ kind: 'read', paths: ['a.txt'] }, 'call-2').then(() => 'read');
    expect(await Promise.race([answer, read])).toBe('read');
    rig.supervisor.executions.setPaused(false);
    expect(await answer).toEqual({ verdict: 'pass' });
  });
});
