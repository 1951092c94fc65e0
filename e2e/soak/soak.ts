import assert from 'node:assert/strict';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { DesktopApp } from '../window/testing/desktop-app';
import { BusyAgent, LIVE_PER_SESSION } from './busy-agent';
import { cpuSeconds, footprint, memoryInUse } from './footprint';
import { PromptedAgent } from './prompted-agent';

export interface SoakSize {
  sessions: number;
  /** Further sessions, whose clients Watchdeck hosts. Each is sent a prompt in every round. */
  hosted: number;
  /** The window and a part of the bridges restart after each. */
  rounds: number;
  commandsPerRound: number;
}

/** How many agents start up at once; fifty cold starts side by side only time each other out. */
const STARTING_TOGETHER = 5;

async function startAgents(app: DesktopApp, count: number): Promise<BusyAgent[]> {
  const agents: BusyAgent[] = [];
  const start = async (index: number) => {
    const agent = await BusyAgent.start(app, `agent-${index}`);
    await agent.holdLiveWork();
    return agent;
  };
  while (agents.length < count) {
    const batch = { length: Math.min(STARTING_TOGETHER, count - agents.length) };
    agents.push(
      ...(await Promise.all(Array.from(batch, (_, offset) => start(agents.length + offset)))),
    );
  }
  return agents;
}

/** Starts whatever the app starts once and keeps, so that the baseline holds it. */
async function warmUp(app: DesktopApp): Promise<void> {
  const agent = await BusyAgent.start(app, 'warm-up');
  await agent.holdLiveWork();
  await agent.work();
  await agent.editAndUndo();
  await agent.finish();
  const prompted = await PromptedAgent.start(app, 'hosted-warm-up');
  await prompted.finish();
  await app.closeWindow();
}

/** Works the real app hard. Rejects where anything is lost, doubled or leaked. */
export async function soak({ sessions, hosted, rounds, commandsPerRound }: SoakSize) {
  const app = new DesktopApp();
  try {
    await app.launch();
    const { pid } = await app.call('system.hello', {});
    await warmUp(app);
    const before = footprint(app, pid);
    const started = { at: performance.now(), cpu: cpuSeconds(pid) };

    const agents = await startAgents(app, sessions);
    assert.equal((await app.call('executions.live', {})).length, sessions * LIVE_PER_SESSION);
    const prompted: PromptedAgent[] = [];
    while (prompted.length < hosted) {
      prompted.push(await PromptedAgent.start(app, `hosted-${prompted.length}`));
    }
    const memory = [];
    for (let round = 0; round < rounds; round += 1) {
      await app.opensWindow(() => app.runAgain());
      await Promise.all([
        ...prompted.map((agent) => agent.prompt()),
        ...agents.map(async (agent, index) => {
          for (let turn = 0; turn < commandsPerRound; turn += 1) await agent.work();
          await agent.editAndUndo();
          if (index % rounds === round) await agent.restartBridge();
        }),
      ]);
      await app.closeWindow();
      const { heap, resident } = await memoryInUse(app);
      memory.push({ heap, resident });
      const inUse = `heap ${heap.toFixed(1)} MB, resident ${resident.toFixed(0)} MB`;
      console.log(`${sessions} sessions, round ${round + 1} of ${rounds}: ${inUse}`);
    }
    await Promise.all(prompted.map((agent) => agent.finish()));
    const ranByAgent = await Promise.all(agents.map((agent) => agent.finish()));
    const commands = ranByAgent.reduce((total, ran) => total + ran, 0);
    const seconds = (performance.now() - started.at) / 1000;
    const cpu = cpuSeconds(pid) - started.cpu;

    const leaks = () =>
      Object.entries(footprint(app, pid)).filter(([kind, count]) => count > before[kind]);
    await waitFor(() => leaks().length === 0).catch(() => {
      assert.fail(`Leaked: ${JSON.stringify(leaks())}, from ${JSON.stringify(before)}`);
    });
    assert.deepEqual(app.pageErrors, []);
    return { commands, seconds, cpu, memory };
  } finally {
    await app.dispose();
  }
}
