import type { DemoAgent } from './demo-agent';
import type { DemoProject } from './demo-project';

export interface DemoScript {
  sessionName: string;
  play(agent: DemoAgent, project: DemoProject): Promise<void>;
}

/** A search with no match, a failing test, its fix, and then a card. */
const fixRefunds: DemoScript = {
  sessionName: 'Demo: fix refunds',
  async play(agent, { releases }): Promise<void> {
    await agent.run({ command: 'grep -rn legacyCheckout src' });
    await agent.run({ command: 'sh test.sh', description: 'Run the tests' });
    await agent.run({
      command: "echo 'half() { echo $((($1 + 1) / 2)); }' > src/refund.sh",
      description: 'Round refunds up',
    });
    await agent.run({ command: 'sh test.sh', description: 'Run the tests again' });
    const isPublished = await agent.run({
      command: 'cp -v src/refund.sh ../releases',
      description: 'Publish the fix',
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { file_system: { write: [releases] } },
      justification: 'This is a demo. The release folder is outside my workspace, so I must ask.',
    });
    await agent.run({
      command: isPublished ? 'echo The fix is published.' : 'echo The fix stays in the workspace.',
    });
  },
};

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

const askInTerminal: DemoScript = {
  sessionName: 'Demo: terminal',
  async play(agent): Promise<void> {
    await agent.run({
      command: 'sh release-notes.sh',
      description: 'Write the release notes',
      tty: true,
      yield_time_ms: 250,
    });
  },
};

/** In the sidebar's order. A first run shows the first. */
export const DEMO_SCRIPTS = [fixRefunds, watchOrders, askInTerminal];
