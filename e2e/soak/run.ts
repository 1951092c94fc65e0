import { describeFigure, type Figure, isMet } from '../bench/figure';
import { soak } from './soak';

const FULL = { sessions: 50, hosted: 10, rounds: 10, commandsPerRound: 40 };
const WARM_UP_ROUNDS = 3;

/** Runs a tenth of the size and then the whole, and compares them. */
async function main(): Promise<boolean> {
  const tenth = await soak({ ...FULL, sessions: FULL.sessions / 10, hosted: FULL.hosted / 10 });
  const full = await soak(FULL);
  const [warm, last] = [full.memory[WARM_UP_ROUNDS - 1], full.memory.at(-1)];
  const growth = (cost: 'seconds' | 'cpu') =>
    full[cost] / full.commands / (tenth[cost] / tenth.commands);
  const figures: Figure[] = [
    ...[tenth, full].flatMap(({ commands, seconds, cpu }): Figure[] => [
      {
        name: `${commands} commands: elapsed, for each`,
        value: (seconds * 1000) / commands,
        unit: 'ms',
      },
      {
        name: `${commands} commands: the supervisor's CPU, for each`,
        value: (cpu * 1000) / commands,
        unit: 'ms',
      },
    ]),
    {
      name: 'elapsed for each command, whole / a tenth',
      value: growth('seconds'),
      unit: 'x',
      atMost: 1.1,
    },
    {
      name: "the supervisor's CPU for each command, whole / a tenth",
      value: growth('cpu'),
      unit: 'x',
      atMost: 1.1,
    },
    { name: 'heap after warm-up', value: warm.heap, unit: 'MB' },
    { name: 'resident memory after warm-up', value: warm.resident, unit: 'MB' },
    {
      name: 'heap at the end / after warm-up',
      value: last.heap / warm.heap,
      unit: 'x',
      atMost: 1.1,
    },
    {
      name: 'resident at the end / after warm-up',
      value: last.resident / warm.resident,
      unit: 'x',
      atMost: 1.1,
    },
  ];
  console.log('Nothing was lost or doubled, and no process, descriptor or temp file leaked.');
  for (const figure of figures) console.log(describeFigure(figure));
  return figures.every(isMet);
}

main().then(
  (allMet) => process.exit(allMet ? 0 : 1),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
