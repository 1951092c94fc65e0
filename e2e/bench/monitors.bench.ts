import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { BATCH_WINDOW_MS } from '../../electron/supervisor/features/monitors/limits';
import { Deck } from '../testing/deck';
import { Stage } from '../window/testing/stage';
import type { Figure } from './figure';
import { familyOf, processorMs } from './processes';
import { median, percentile } from './statistics';

const MONITORS = 50;
/** V8 tidies up once, some tens of seconds after work ends. A shorter time would hit or miss that. */
const QUIET_MS = 60_000;
const TRACED_MS = 15_000;
const SETTLE_MS = 2000;
const LINES = 60;

/** Counts the renderer's paints and frames during `work`, which CSS animations cause too. */
async function countRedraws({ page }: Stage, work: () => Promise<unknown>): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  let redraws = 0;
  devtools.on('Tracing.dataCollected', ({ value }) => {
    redraws += value.filter(({ name }) => name === 'Paint' || name === 'DrawFrame').length;
  });
  const categories = 'devtools.timeline,disabled-by-default-devtools.timeline.frame';
  await devtools.send('Tracing.start', { categories });
  await work();
  const complete = new Promise((resolve) => devtools.once('Tracing.tracingComplete', resolve));
  await devtools.send('Tracing.end');
  await complete;
  await devtools.detach();
  return redraws;
}

async function measureQuiet(stage: Stage): Promise<Figure[]> {
  const agent = await stage.watch('watcher');
  await stage.showEveryRow();
  for (let index = 0; index < MONITORS; index += 1) {
    await agent.call('Monitor', { command: 'sleep 3600', description: `quiet ${index}` });
  }
  await expect(stage.statusZone).toContainText(`+${MONITORS - 1} monitors`);
  await stage.page.mouse.move(0, 0);
  await sleep(SETTLE_MS);

  // The app's own processes, and every sandbox and command under them.
  const family = familyOf((await stage.call('system.hello', {})).pid);
  if (family.length < 2 * MONITORS) throw new Error("The monitors' processes were not found.");
  const before = processorMs(family);
  await sleep(QUIET_MS);
  const share = (100 * (processorMs(family) - before)) / QUIET_MS;

  const redraws = await countRedraws(stage, () => sleep(TRACED_MS));
  const control = await countRedraws(stage, async () => {
    await agent.call('Monitor', { command: 'sleep 3600', description: 'one more' });
    await expect(stage.statusZone).toContainText(`+${MONITORS} monitors`);
    await stage.settle();
  });
  const name = `${MONITORS} quiet monitors`;
  return [
    { name: `${name}: share of one core, all processes`, value: share, unit: '%', atMost: 1 },
    { name: `${name}: redraws in ${TRACED_MS / 1000} s`, value: redraws, unit: '', atMost: 0 },
    { name: 'redraws for one more monitor, as a control', value: control, unit: '', atLeast: 1 },
  ];
}

/** Each line is the monitor's own reading of the clock, and the agent is a real MCP client. */
async function measureLatency(deck: Deck): Promise<Figure[]> {
  const agent = await deck.agent();
  const command = 'while sleep 0.7; do echo "at $EPOCHREALTIME"; done';
  await agent.call('Monitor', { command, description: 'clock' });
  const samples: number[] = [];
  while (samples.length < LINES) {
    const { text } = await agent.call('Wait');
    const arrived = performance.timeOrigin + performance.now();
    samples.push(arrived - Number(/^at (\S+)$/m.exec(text)[1]) * 1000 - BATCH_WINDOW_MS);
  }
  const name = "line to waiting agent, past the batch window's end";
  return [
    { name: `${name}, median`, value: median(samples), unit: 'ms' },
    { name: `${name}, 95th percentile`, value: percentile(samples, 0.95), unit: 'ms', atMost: 50 },
  ];
}

export async function run(): Promise<Figure[]> {
  const deck = await Deck.start();
  const latency = await measureLatency(deck).finally(() => deck.dispose());
  const stage = new Stage();
  try {
    await stage.launch();
    await stage.resize(1440, 900);
    return [...(await measureQuiet(stage)), ...latency];
  } finally {
    await stage.dispose();
  }
}
