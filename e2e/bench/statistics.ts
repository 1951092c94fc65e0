import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const SETTLE_MS = 30;

/** Lets the kernel finish tearing down one contender's namespaces before the next is timed. */
export function settle(): Promise<void> {
  return sleep(SETTLE_MS);
}

export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

/** Milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each contender's own timings. They take turns, in an order that changes each round. */
export async function interleave<Name extends string>(
  contenders: Record<Name, () => Promise<number>>,
  { rounds, warmUp = 3 }: { rounds: number; warmUp?: number },
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = -warmUp; round < rounds; round += 1) {
    const shift = (round + warmUp) % names.length;
    const order = [...names.slice(shift), ...names.slice(0, shift)];
    for (const name of round % 2 === 0 ? order : order.reverse()) {
      const sample = await contenders[name]();
      if (round >= 0) samples.get(name).push(sample);
      await settle();
    }
  }
  const medians = names.map((name) => [name, median(samples.get(name))]);
  return Object.fromEntries(medians);
}

/** A process's resident memory in MB: now (`VmRSS`), or at its highest (`VmHWM`). */
export function memoryMb(pid: number, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1000;
}
