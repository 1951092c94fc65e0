import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** Among the folders directly inside each of these, no imports may run in a circle. */
const PARENTS = [
  'electron/supervisor/base',
  'electron/supervisor/engine',
  'electron/supervisor/features',
  'renderer/features',
];

const SOURCE_FILE = /\.tsx?$/;
const TEST_FILE = /\.test\.|(^|[\\/])testing[\\/]/;
const RELATIVE_IMPORT = /(?:from |import |import\()'(\.[^']*)'/g;

/** For each folder, the folders that it imports, each with one file that does so. */
type Imports = Map<string, Map<string, string>>;

function folderOf(path: string): string {
  return (path.split(sep)[0] ?? '').replace(SOURCE_FILE, '');
}

function importsUnder(parent: string): Imports {
  const imports: Imports = new Map();
  for (const file of readdirSync(parent, { recursive: true, encoding: 'utf8' })) {
    if (!SOURCE_FILE.test(file) || TEST_FILE.test(file)) continue;
    const from = folderOf(file);
    const targets = imports.get(from) ?? new Map<string, string>();
    imports.set(from, targets);
    const source = readFileSync(join(parent, file), 'utf8');
    for (const [, path = ''] of source.matchAll(RELATIVE_IMPORT)) {
      const to = folderOf(relative(parent, join(parent, dirname(file), path)));
      if (to !== from && to !== '..') targets.set(to, file);
    }
  }
  return imports;
}

/** One circle of imports among the folders in `parent`, as the files that close it. Types count. */
export function findCircle(parent: string): string[] | undefined {
  const imports = importsUnder(parent);
  const cleared = new Set<string>();
  const search = (trail: string[], folder: string): string[] | undefined => {
    if (trail.includes(folder)) return [...trail.slice(trail.indexOf(folder)), folder];
    if (cleared.has(folder)) return undefined;
    for (const next of imports.get(folder)?.keys() ?? []) {
      const circle = search([...trail, folder], next);
      if (circle) return circle;
    }
    cleared.add(folder);
    return undefined;
  };
  for (const folder of imports.keys()) {
    const circle = search([], folder);
    if (circle === undefined) continue;
    return circle
      .slice(1)
      .map((to, index) => `${imports.get(circle[index] ?? '')?.get(to)} imports ${to}`);
  }
  return undefined;
}

/** Biome finds circles between files only, so this is the part of linting that looks at folders. */
export function checkFolderCircles(): boolean {
  let passed = true;
  for (const parent of PARENTS) {
    const circle = findCircle(parent);
    if (circle === undefined) continue;
    console.error(`Folders in ${parent} import each other: ${circle.join(', ')}.`);
    passed = false;
  }
  return passed;
}
