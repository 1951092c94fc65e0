import { readdirSync } from 'node:fs';
import { cpus, release } from 'node:os';
import { describeFigure, type Figure, isMet } from './figure';

const SUFFIX = '.bench.ts';

/** Runs the benchmarks that the arguments name, or all. Fails where a target is missed. */
async function main(wanted: string[]): Promise<boolean> {
  const files = readdirSync(__dirname).filter((file) => file.endsWith(SUFFIX));
  const names = files.map((file) => file.slice(0, -SUFFIX.length));
  const unknown = wanted.filter((name) => !names.includes(name));
  if (unknown.length > 0)
    throw new Error(`No benchmark ${unknown}. Choose from: ${names.join(', ')}.`);

  console.log(
    `${cpus().length} × ${cpus()[0].model}, Linux ${release()}, Electron ${process.versions.electron}`,
  );
  let allMet = true;
  for (const name of wanted.length > 0 ? wanted : names) {
    console.log(`\n${name}`);
    const figures: Figure[] = await require(`./${name}${SUFFIX}`).run();
    for (const figure of figures) console.log(describeFigure(figure));
    allMet &&= figures.every(isMet);
  }
  return allMet;
}

main(process.argv.slice(2)).then(
  (allMet) => process.exit(allMet ? 0 : 1),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
