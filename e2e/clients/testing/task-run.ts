import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import { WATCHDECK } from '../../testing/deck';
import { MADE_UP_KEY, type RealClient } from './real-clients';
import { Stage } from './stage';

/** A read-only task that starts a real client, which tries to write. */
export async function taskRun(
  client: RealClient,
  context: TestContext,
  { confine }: { confine?: boolean } = {},
): Promise<void> {
  const { expect } = context;
  const stage = await Stage.start(client, context);
  const { deck, model } = stage;
  // The supervisor starts the client, so it is the supervisor that goes where the model is.
  await deck.stopSupervisor();
  void stage.run([...WATCHDECK, 'serve']);
  await waitFor(() => stage.shown().includes('ready'));
  const prompt = "--Review today's $(changes).";
  const { workspace } = deck;
  await deck.call('tasks.add', {
    name: 'review-opensource-task',
    workspace,
    agent: client.command,
    prompt,
    confine,
  });
  const running = deck.call('tasks.run', { name: 'review-opensource-task', wait: true });

  let turn = await model.next();
  expect(turn.news).toContain(prompt);
  const [session] = await deck.call('sessions.list', {});
  expect(session.client.confined).toBe(confine === true);
  const command = 'env | grep _API_KEY; touch made';
  turn = await stage.call(turn, 'Bash', { command, yield_time_ms: 30_000 });
  expect(turn.news).toContain('Read-only file system');
  expect(turn.news).not.toContain(MADE_UP_KEY);
  turn.answer({ say: 'Nothing to report.' });

  const run = await running;
  expect(run).toMatchObject({
    status: 'succeeded',
    execution: { sandbox: { enforcement: 'none' } },
  });
  expect((await deck.cli(['output', run.execution.execution_id])).stdout).toContain(
    'Nothing to report.',
  );
  expect(await deck.call('sessions.list', {})).toMatchObject([
    { id: run.session_id, tier: 'read-only', archived: true, closed_at: expect.any(Number) },
  ]);
  expect(existsSync(join(workspace, 'made'))).toBe(false);
}
