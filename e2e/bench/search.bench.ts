import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { KIB, MIB } from '@shared/limits';
import { rgPath } from '@vscode/ripgrep';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';
import type { Figure } from './figure';
import { fillOutput } from './history-filler';
import { interleave, timed } from './statistics';

const ARCHIVING_TIMEOUT_MS = 20 * 60_000;

/** 1 GiB: in each 8th, one spool at the cap, many that are compressed, and more that are too small. */
const SPOOL_SIZES = Array.from({ length: 8 }, () => [
  64 * MIB,
  ...new Array(48).fill(MIB),
  ...new Array(96).fill(128 * KIB),
  ...new Array(256).fill(16 * KIB),
]).flat();

const PATTERNS = { 'a regular expression': 'ECONN(RESET|REFUSED)', 'plain words': 'reset by peer' };

async function countOurs(deck: Deck, pattern: string): Promise<number> {
  const search = await deck.call('search.start', { pattern });
  let lines = 0;
  for (let step = await deck.call('search.next', search); step !== null; ) {
    lines += step.findings.flatMap((finding) => finding.hits).length;
    step = await deck.call('search.next', search);
  }
  return lines;
}

async function countRipgreps(deck: Deck, pattern: string): Promise<number> {
  const args = [
    '--no-config',
    '-z',
    '-n',
    '--smart-case',
    pattern,
    join(deck.places.state, 'spools'),
  ];
  const { stdout } = await promisify(execFile)(rgPath, args);
  return stdout.trimEnd().split('\n').length;
}

export async function run(): Promise<Figure[]> {
  const deck = new Deck();
  try {
    const needles = fillOutput(deck.places.state, SPOOL_SIZES);
    await deck.serve();
    const folder = join(deck.places.state, 'spools', 'logs');
    const compressible = SPOOL_SIZES.filter((size) => size >= 64 * KIB).length;
    await waitFor(async () => {
      await sleep(1000);
      const names = readdirSync(folder);
      return (
        names.length === SPOOL_SIZES.length &&
        names.filter((name) => name.endsWith('.gz')).length === compressible
      );
    }, ARCHIVING_TIMEOUT_MS);
    const figures: Figure[] = [];
    for (const [name, pattern] of Object.entries(PATTERNS)) {
      const measure = (count: typeof countOurs) => () =>
        timed(async () => {
          const found = await count(deck, pattern);
          if (found !== needles) throw new Error(`${count.name} found ${found} of ${needles}.`);
        });
      const contenders = { ours: measure(countOurs), ripgrep: measure(countRipgreps) };
      const ms = await interleave(contenders, { rounds: 3, warmUp: 1 });
      figures.push(
        { name: `1 GiB searched for ${name}`, value: ms.ours, unit: 'ms' },
        {
          name: `1 GiB searched for ${name} / rg -z`,
          value: ms.ours / ms.ripgrep,
          unit: 'x',
          atMost: 1.5,
        },
      );
    }
    return figures;
  } finally {
    await deck.dispose();
  }
}
