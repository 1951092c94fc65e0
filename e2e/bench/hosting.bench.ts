import { readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveHosting } from '../clients/testing/hosting-stage';
import { OwnContext } from '../clients/testing/own-context';
import { claude } from '../clients/testing/real-clients';
import { Deck } from '../testing/deck';
import type { Figure } from './figure';
import { familyOf, processorMs } from './processes';

const AGENTS = 10;
const SETTLE_MS = 20_000;
const IDLE_MS = 60_000;

/** Ten real clients, each after one finished turn. */
export async function run(): Promise<Figure[]> {
  const deck = new Deck();
  const context = new OwnContext();
  try {
    const { stage } = await serveHosting(deck, [claude], context);
    for (let index = 0; index < AGENTS; index += 1) {
      await deck.call('agents.start', {
        client: 'claude',
        workspace: deck.workspace,
        prompt: 'Hi',
      });
      (await stage.model.next()).answer({ say: 'Hello.' });
    }
    await sleep(SETTLE_MS);

    // The supervisor, and each agent's launcher and bridge, all run on this Electron.
    const [, ...family] = familyOf(process.pid);
    const isOwn = (pid: number) => readlinkSync(`/proc/${pid}/exe`) === process.execPath;
    const groups = [family.filter(isOwn), family.filter((pid) => !isOwn(pid))];
    if (groups[0].length <= AGENTS) throw new Error("The agents' processes were not found.");
    const before = groups.map(processorMs);
    await sleep(IDLE_MS);
    const [own, others] = groups.map(
      (pids, at) => (100 * (processorMs(pids) - before[at])) / IDLE_MS,
    );
    const name = `${AGENTS} idle hosted agents: share of one core`;
    return [
      { name: `${name}, Watchdeck's processes`, value: own, unit: '%', atMost: 2 },
      { name: `${name}, the clients themselves`, value: others, unit: '%' },
    ];
  } finally {
    await context.finish();
  }
}
