import { runVisibly } from '../setup/programs';
import { checkFolderCircles } from './folder-circles';

/** Each layer has its own tsconfig, so the compiler keeps Node and the DOM where they belong. */
const LAYERS = ['shared', 'electron', 'renderer', 'build'];

export async function lint(args: string[] = []): Promise<boolean> {
  const biome = 'node_modules/@biomejs/biome/bin/biome';
  const passed = await runVisibly([
    process.execPath,
    biome,
    'check',
    '--error-on-warnings',
    ...args,
  ]);
  return checkFolderCircles() && passed;
}

export async function typecheck(): Promise<boolean> {
  let passed = true;
  for (const layer of LAYERS) {
    const tsc = 'node_modules/typescript/bin/tsc';
    if (!(await runVisibly([process.execPath, tsc, '-p', layer]))) passed = false;
  }
  return passed;
}
