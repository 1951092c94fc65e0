import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { PathRule } from '@shared/client-guards';
import type { Session } from '@shared/session';
import picomatch from 'picomatch';
import { isWithin, realPathOf } from './real-path';

/** Too large to search before every command, and no place for the user's own secrets. */
const UNSEARCHED = new Set(['.git', 'node_modules']);
const MAX_MATCHES = 500;

/** What exists of the paths that the clients' own rules guard. */
export interface GuardedPaths {
  unreadable: string[];
  readOnly: string[];
}

function matcherOf({ glob }: PathRule): (name: string) => boolean {
  return picomatch([glob, `${glob}/**`], { dot: true });
}

/** Whether the rule covers a path, or the target of that path's links. */
export function coversPath(rule: PathRule, path: string): boolean {
  const isMatch = matcherOf(rule);
  const folder = realPathOf(rule.folder);
  return isMatch(relative(rule.folder, path)) || isMatch(relative(folder, realPathOf(path)));
}

async function search(
  folder: string,
  depth: number,
  isMatch: (path: string) => boolean,
): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = entries.map((entry) => {
    const path = join(folder, entry.name);
    if (isMatch(path)) return [path];
    const isSearched = depth > 1 && entry.isDirectory() && !UNSEARCHED.has(entry.name);
    return isSearched ? search(path, depth - 1, isMatch) : [];
  });
  return (await Promise.all(found)).flat();
}

/** A pattern of any depth that starts above the workspace is searched for in the workspace only. */
async function findMatches(rules: PathRule[], workspace: string): Promise<string[]> {
  const plain: string[] = [];
  const searches = new Map<string, { depth: number; tests: ((path: string) => boolean)[] }>();
  for (const rule of rules) {
    const folder = realPathOf(rule.folder);
    const { base, glob } = picomatch.scan(rule.glob, { unescape: true });
    const start = join(folder, base);
    if (glob === '' || glob === '**') {
      plain.push(start);
      continue;
    }
    const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length;
    const root = glob.includes('**') && isWithin(workspace, start) ? workspace : start;
    const { depth: deepest = 0, tests = [] } = searches.get(root) ?? {};
    const isMatch = matcherOf(rule);
    tests.push((path) => isMatch(relative(folder, path)));
    searches.set(root, { depth: Math.max(depth, deepest), tests });
  }
  const found = [...searches].map(([root, { depth, tests }]) =>
    search(root, depth, (path) => tests.some((test) => test(path))),
  );
  return [...plain, ...(await Promise.all(found)).flat()];
}

/** Looks at the disk only where a client has such rules. */
export async function findGuardedPaths({ guards = [], workspace }: Session): Promise<GuardedPaths> {
  const rules = guards.flatMap(({ paths }) => paths);
  const find = async (access: PathRule['access']): Promise<string[]> => {
    const found = await findMatches(
      rules.filter((rule) => rule.access === access),
      workspace,
    );
    if (found.length <= MAX_MATCHES) return found;
    throw new Error(
      `The client's own rules guard ${found.length} paths against a ${access}, and a sandbox takes at most ${MAX_MATCHES}. Name their folders in those rules.`,
    );
  };
  return { unreadable: await find('read'), readOnly: await find('write') };
}
