import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { adapterNamed } from '../../../electron/cli/clients/registry';
import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import { asking } from '../../testing/agent';
import { MADE_UP_KEY, type RealClient } from './real-clients';
import { Stage } from './stage';

export const CLIENT_TEST_TIMEOUT_MS = 400_000;

/** The main job through a real client: its tools, a confined command, an approval and a denial. */
export async function roundTrip(client: RealClient, context: TestContext): Promise<void> {
  const { expect } = context;
  const stage = await Stage.start(client, context);
  const { deck, model } = stage;
  stage.env.VIRTUAL_ENV = '/from/the/terminal';
  const outside = join(deck.scratch.home, 'outside');
  const status = stage.run(stage.launchLine([], ['--prompt', 'Do the work.']));

  let turn = await model.next();
  expect(turn.tools).toEqual(
    expect.arrayContaining([
      ...['Bash', 'WriteStdin', 'StopExecution', 'Wait'].map((tool) => client.toolName(tool)),
      client.toolName('greet', 'theirs'),
    ]),
  );
  expect(turn.tools.filter((tool) => client.ownShell.test(tool))).toEqual(client.routedShell ?? []);

  const command = `echo "sum=$((40 + 2)) env=$VIRTUAL_ENV"; env | grep _API_KEY; touch inside ${outside}`;
  turn = await stage.call(turn, 'Bash', { command, yield_time_ms: 30_000 });
  expect(turn.news).toContain('sum=42 env=/from/the/terminal');
  expect(turn.news).toContain('Read-only file system');
  expect(turn.news).not.toContain(MADE_UP_KEY);
  expect([existsSync(join(deck.workspace, 'inside')), existsSync(outside)]).toEqual([true, false]);
  expect(await deck.call('sessions.list', {})).toMatchObject([
    {
      workspace: deck.workspace,
      connected: true,
      client: { name: adapterNamed(client.command).title, own_shell: 'off', wake: 'wait' },
      withheld: [expect.stringMatching(/_API_KEY$/)],
    },
  ]);

  const reach = { ...asking({ network: true }), yield_time_ms: 30_000 };
  const approved = stage.call(turn, 'Bash', { command: 'echo "ran=$((6 * 7))"', ...reach });
  await deck.cli(['approve', (await deck.nextCard()).id]);
  turn = await approved;
  expect(turn.news).toContain('ran=42');

  const denied = stage.call(turn, 'Bash', { command: 'touch denied', ...reach });
  await deck.cli(['deny', (await deck.nextCard()).id, '--note', 'Use the mirror instead']);
  turn = await denied;
  expect(turn.news).toContain('Use the mirror instead');
  expect(existsSync(join(deck.workspace, 'denied'))).toBe(false);

  turn.answer({ say: 'Done.' });
  expect(await status).toBe(0);
  await waitFor(async () => !(await deck.call('sessions.list', {}))[0].connected);
  for (const [name, text] of Object.entries(client.files(deck.scratch))) {
    // Claude Code keeps its own state in this file.
    if (name === '.claude.json') continue;
    expect(readFileSync(join(deck.scratch.home, name), 'utf8')).toBe(text);
  }
}
