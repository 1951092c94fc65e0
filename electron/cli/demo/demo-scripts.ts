import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DemoAgent } from './demo-agent';
import type { DemoProject } from './demo-project';

const UNDO_CHECK_MS = 250;

export interface DemoScript {
  sessionName: string;
  play(agent: DemoAgent, project: DemoProject): Promise<void>;
}

/** Its monitor goes on until the demo ends. */
const watchOrders: DemoScript = {
  sessionName: 'Demo: watch orders',
  async play(agent): Promise<void> {
    await agent.start('Monitor', {
      command: 'sh orders.sh | grep --line-buffered ERROR',
      description: 'errors in the order log',
      timeout_ms: 3_600_000,
    });
  },
};

/** A failing test, a question, an edit, and then a card. */
const fixRefunds: DemoScript = {
  sessionName: 'Demo: fix refunds',
  async play(agent, { releases }): Promise<void> {
    await agent.beginTurn('Fix the short refunds');
    await agent.run({ command: 'grep -rn legacyCheckout src' });
    await agent.run({ command: 'sh test.sh', description: 'Run the tests' });
    const question = 'Step 1 of 4: click an answer. Who gets the odd cent of a half refund?';
    const answer = await agent.ask(question, 'The customer', 'The shop');
    const roundsUp = answer !== 'The shop';
    if (roundsUp) {
      const fix =
        '# Half of a price in cents, for a partial refund.\nhalf() { echo $((($1 + 1) / 2)); }\n';
      await agent.edit('src/refund.sh', fix);
    }
    await agent.run({ command: 'sh test.sh', description: 'Run the tests again' });
    const isPublished = await agent.run({
      command: 'cp -v src/refund.sh ../releases',
      description: 'Publish it',
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { file_system: { write: [releases] } },
      justification: 'Step 2 of 4: allow or deny. The release folder is outside my sandbox.',
    });
    const result = roundsUp
      ? 'The customer now gets the odd cent.'
      : 'The shop keeps the odd cent.';
    await agent.endTurn(
      `${result} ${isPublished ? 'It is published.' : 'It stays in the workspace.'}`,
    );
  },
};

const signRelease: DemoScript = {
  sessionName: 'Demo: terminal',
  async play(agent): Promise<void> {
    await agent.beginTurn('Sign the release');
    const isSigned = await agent.run({
      command: 'sh sign-release.sh',
      tty: true,
      yield_time_ms: 250,
    });
    await agent.endTurn(isSigned ? 'The release is signed.' : 'The release is not signed.');
  },
};

const tidyUp: DemoScript = {
  sessionName: 'Demo: tidy up',
  async play(agent, { workspace }): Promise<void> {
    await agent.beginTurn('Delete the old fixtures');
    await agent.run({ command: 'rm -r fixtures/old NOTES.md' });
    await agent.endTurn(
      'Step 4 of 4: I deleted your NOTES.md too. Click my name above, and press Undo under the rm.',
    );
    while (!existsSync(join(workspace, 'NOTES.md')))
      await sleep(UNDO_CHECK_MS, undefined, { ref: false });
    await agent.ask(
      'Your notes are back, and that was the tour. Look around for as long as you like.',
      'End the demo',
    );
    await agent.endTurn('To watch an agent of your own, press New agent, or Attach an agent.');
  },
};

/** In the sidebar's order. A first run shows the first. They play one after another. */
export const DEMO_SCRIPTS = [fixRefunds, signRelease, tidyUp];
export const BACKGROUND_SCRIPT = watchOrders;
