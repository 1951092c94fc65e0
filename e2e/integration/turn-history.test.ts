import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AgentClient } from '../../electron/gateway/agent-client';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';

const TOKEN = `ghp_${'A1'.repeat(18)}`;

test('history, search, export and clean-up cover turns', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const agent = await AgentClient.attach(deck.places, { workspace: deck.workspace });
  const edit = (call_id: string, path: string) =>
    agent.request('agent.beforeTool', {
      call: { call_id, tool: 'Write', use: { kind: 'edit', paths: [path] } },
    });
  await agent.request('agent.report', { report: { kind: 'prompt', text: `Go\nwith ${TOKEN}` } });
  await edit('one', 'a.txt');
  writeFileSync(join(deck.workspace, 'a.txt'), 'Rounded Down\n');
  await agent.request('agent.report', { report: { kind: 'tool_end', call_id: 'one' } });
  const refused = edit('two', '../b.txt');
  const card = await waitFor(async () => (await deck.call('system.snapshot', {})).cards[0]);
  await deck.call('approvals.deny', { id: card.id });
  await refused;
  await agent.request('agent.report', { report: { kind: 'turn_end', message: 'Done.' } });

  expect(await deck.json('history', '--turns', '--search', 'down round')).toMatchObject([
    { detail: { kind: 'edit', target: 'a.txt' }, decisions: [] },
  ]);
  const first = await deck.call('history.turns', { limit: 3 });
  const rest = await deck.call('history.turns', { limit: 3, before: first.next });
  expect(rest).toMatchObject({ records: [{ detail: { kind: 'prompt' } }] });
  expect(first.records[1].decisions).toMatchObject([{ verdict: 'ask' }, { by: 'operator' }]);
  const { stdout } = await deck.cli(['export', '--turns', '--format', 'csv']);
  expect(stdout).toContain('deny by operator');
  expect(stdout).toContain('with [redacted]');

  const cleanup = { finished_before: Date.now() + 1 };
  expect(await deck.call('storage.cleanup', cleanup)).toMatchObject({ turn_rows: 3 });
  const shown = async () => {
    const [{ title, last_message }] = await deck.call('sessions.list', {});
    const { items } = await deck.call('system.snapshot', {});
    return [title, last_message, items[0].text];
  };
  expect(await shown()).toEqual([expect.stringMatching(/^Go/), 'Done.', 'Done.']);
  await deck.cli(['cleanup', '--older-than', '0', '--yes']);
  const { records } = await deck.call('history.turns', {});
  expect(records).toHaveLength(4);
  expect(JSON.stringify(records)).not.toMatch(/ghp_|Rounded|Done/);
  expect(await shown()).toEqual([undefined, undefined, 'Its turn has ended.']);
});
