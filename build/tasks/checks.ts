import { runVisibly } from '../setup/programs';

/** Each layer has its own tsconfig, so the compiler keeps Node and the DOM where they belong. */
const LAYERS = ['shared', 'electron', 'renderer', 'build'];

export function lint(args: string[] = []): Promise<boolean> {
  const biome = 'node_modules/@biomejs/biome/bin/biome';
  return runVisibly([process.execPath, biome, 'check', '--error-on-warnings', ...args]);
}

export async function typecheck(): Promise<boolean> {
  let passed = true;
  for (const layer of LAYERS) {
    const tsc = 'node_modules/typescript/bin/tsc';
    if (!(await runVisibly([process.execPath, tsc, '-p', layer]))) passed = false;
  }
  return passed;
}
