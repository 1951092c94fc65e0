import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { asking } from '../testing/agent';
import { SocketAgent } from '../testing/socket-agent';
import { Stage } from '../window/testing/stage';
import type { Figure } from './figure';
import { memoryMb, percentile } from './statistics';

const SESSIONS = 20;
const ROWS = 10_000;
const ROUNDS = 4;
const CARDS_A_ROUND = 15;
const WARM_UP_CARDS = 3;
const NEW_ROW_MS = 250;

/** 100 coloured lines a second, from a shell that forks nothing. */
const STREAM = String.raw`#!/bin/bash
exec 3<> <(:); while :; do
  printf '\033[32m✓\033[0m case %s of a test run that goes on and on, and prints all the while\n' $((n++)) 2 3 4 5
  read -t 0.05 -u 3
done`;

interface Samples {
  toCard: number[];
  toStart: number[];
}

/** Has the page note when the frame that holds the next card is drawn, and when it is clicked. */
function watchForCard({ page }: Stage) {
  return page.evaluateHandle(`(() => {
    const times = {};
    const observer = new MutationObserver(() => {
      if (!document.querySelector('article[data-open=true]')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => {
        times.shown = Date.now();
      }));
    });
    observer.observe(document.querySelector('aside'), { childList: true, subtree: true });
    addEventListener('click', (event) => {
      times.clicked = Date.now() - (performance.now() - event.timeStamp);
    }, { once: true, capture: true });
    return times;
  })()`);
}

/** The start is the command's own reading of the clock. */
async function sampleCards(stage: Stage, asker: SocketAgent, samples: Samples, count: number) {
  for (let card = 0; card < count; card += 1) {
    await stage.page.locator('article').waitFor({ state: 'detached' });
    const times = await watchForCard(stage);
    const requested = Date.now();
    const result = asker.ask('echo $EPOCHREALTIME', asking({ network: true }));
    // Playwright's own searching of the page would be timed along with the card.
    await sleep(450);
    await stage.page.locator('article button:text-is("Allow once")').click();
    const started = Number((await result).output) * 1000;
    const { shown, clicked } = (await times.jsonValue()) as Record<string, number>;
    if (!(shown > requested && started > clicked)) {
      throw new Error(`Out of order: ${JSON.stringify({ requested, shown, clicked, started })}`);
    }
    samples.toCard.push(shown - requested);
    samples.toStart.push(started - clicked);
    await times.dispose();
    await stage.page.mouse.move(0, 0);
  }
}

/** Every session streams, and the long transcript grows, with a streaming row open at its end. */
async function underLoad(stage: Stage, agents: SocketAgent[], work: () => Promise<void>) {
  const [viewed] = agents;
  await stage.select(viewed.session.name);
  const [stream] = await Promise.all(agents.map((agent) => agent.background('./stream')));
  await stage.header(stream).click();
  await expect(stage.row(stream)).toContainText('prints all the while');
  const adding = setInterval(() => void viewed.bash('filler more'), NEW_ROW_MS);
  await work().finally(() => clearInterval(adding));
  await stage.call('executions.stopAll', {});
}

async function memoryOf(stage: Stage) {
  const devtools = await stage.page.context().newCDPSession(stage.page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  const pid = await stage.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
  );
  return { heap: usedSize / 1e6, resident: memoryMb(pid) };
}

function latencyFigures(name: string, idle: number[], loaded: number[]): Figure[] {
  const [calm, busy] = [idle, loaded].map((samples) => percentile(samples, 0.95));
  return [
    { name: `${name}, idle, 95th percentile`, value: calm, unit: 'ms' },
    { name: `${name}, under load, 95th percentile`, value: busy, unit: 'ms' },
    { name: `${name}, under load / idle`, value: busy / calm, unit: 'x', atMost: 3 },
  ];
}

export async function run(): Promise<Figure[]> {
  const stage = new Stage();
  try {
    await stage.launch();
    await stage.resize(1440, 900);
    return await measure(stage);
  } finally {
    await stage.dispose();
  }
}

async function measure(stage: Stage): Promise<Figure[]> {
  const asker = await stage.watch('asker');
  await stage.showEveryRow();
  const agents = [];
  for (let index = 0; index < SESSIONS; index += 1) {
    const agent = await SocketAgent.start(stage, `stream-${index}`);
    writeFileSync(join(agent.session.workspace, 'stream'), STREAM, { mode: 0o755 });
    agents.push(agent);
  }
  await stage.fill(agents[0], ROWS);

  const idle: Samples = { toCard: [], toStart: [] };
  const loaded: Samples = { toCard: [], toStart: [] };
  const onOverview: Samples = { toCard: [], toStart: [] };
  const memory = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await stage.select('asker');
    // The cards just after a load pay for its end, which would flatter the comparison.
    await sampleCards(stage, asker, { toCard: [], toStart: [] }, WARM_UP_CARDS);
    await sampleCards(stage, asker, idle, CARDS_A_ROUND);
    await underLoad(stage, agents, async () => {
      await stage.loadEveryRow();
      await sampleCards(stage, asker, loaded, CARDS_A_ROUND);
      const rows = await stage.page.locator('[aria-setsize]').last().getAttribute('aria-setsize');
      if (Number(rows) < ROWS) throw new Error(`The transcript held only ${rows} rows.`);
      memory.push(await memoryOf(stage));
      await stage.button('Overview').click();
      await sampleCards(stage, asker, onOverview, CARDS_A_ROUND);
    });
  }

  const [warm, last] = [memory[1], memory.at(-1)];
  return [
    ...latencyFigures('request to visible card', idle.toCard, loaded.toCard),
    ...latencyFigures('click to start', idle.toStart, loaded.toStart),
    ...latencyFigures('on the Overview, request to visible card', idle.toCard, onOverview.toCard),
    ...latencyFigures('on the Overview, click to start', idle.toStart, onOverview.toStart),
    { name: "the renderer's heap under load", value: last.heap, unit: 'MB' },
    { name: 'heap, last round / warm', value: last.heap / warm.heap, unit: 'x', atMost: 1.1 },
    { name: "the renderer's resident memory under load", value: last.resident, unit: 'MB' },
    {
      name: 'resident memory, last round / warm',
      value: last.resident / warm.resident,
      unit: 'x',
      atMost: 1.1,
    },
  ];
}
