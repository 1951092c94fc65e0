import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Deck, isAlive } from './deck';

const SEED = process.env.WATCHDECK_SEED ?? '1';
const IS_FULL = process.env.WATCHDECK_FULL === '1';

/** The two kill tests have four phases each, so the full run has 1,000 moments. */
export const KILLS_PER_PHASE = Number(process.env.WATCHDECK_KILLS_PER_PHASE ?? (IS_FULL ? 125 : 2));

/** From 0 to 1, and the same for the same seed and key. */
export function seeded(...key: unknown[]): number {
  const digest = createHash('sha256')
    .update([SEED, ...key].join())
    .digest();
  return digest.readUInt32BE() / 2 ** 32;
}

/** Looks each millisecond, as some phases last only a few. */
export async function until(isMet: () => boolean): Promise<void> {
  while (!isMet()) await sleep(1);
}

/** Every process that this world's supervisor began, by its scratch folder. */
export function survivors({ scratch }: Deck): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      const traces = ['cmdline', 'environ'].map((file) => readFileSync(`/proc/${pid}/${file}`));
      const isOurs = traces.some((trace) => trace.includes(scratch.root));
      return /^\d+$/.test(pid) && isAlive(Number(pid)) && isOurs;
    } catch {
      return false;
    }
  });
}
