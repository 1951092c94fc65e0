import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { DesktopApp } from '../window/testing/desktop-app';

const TICKS_PER_SECOND = 100;

function orNothing<Value>(read: () => Value): Value[] {
  try {
    return [read()];
  } catch {
    // A process or a descriptor can go away while it is being read.
    return [];
  }
}

function statFields(pid: number | string): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** The processor time that a process has used itself, in seconds. */
export function cpuSeconds(pid: number): number {
  const [user, system] = statFields(pid).slice(11, 13);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

/** The names of all processes below `pid`, less Chromium's own. */
function descendants(pid: number): string[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const parents = new Map(
    pids.flatMap((each) => orNothing(() => [each, statFields(each)[1]] as const)),
  );
  const isBelow = (each: string) =>
    parents.has(each) && (parents.get(each) === String(pid) || isBelow(parents.get(each)));
  return pids
    .filter(isBelow)
    .flatMap((each) =>
      orNothing(() => readFileSync(`/proc/${each}/cmdline`, 'utf8').replaceAll('\0', ' ')),
    )
    .filter((line) => !line.includes('--type='));
}

function filesUnder(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** What the app holds on to. With its window closed, that is the same before and after the work. */
export function footprint(app: DesktopApp, pid: number) {
  const { cache, runtime, state } = app.places;
  const targets = filesUnder(`/proc/${pid}/fd`).flatMap((link) =>
    orNothing(() => readlinkSync(link)),
  );
  return {
    processes: descendants(pid).length,
    // Chromium's caches and shared memory come and go, and no command holds either.
    descriptors: targets.filter((target) =>
      /^(pipe|socket):|^\/dev\/pt|^\/proc\/|\/spools\//.test(target),
    ).length,
    files: [join(cache, 'tmp'), runtime, join(state, 'tripwires')].flatMap(filesUnder).length,
  };
}

/** The supervisor's memory in MB, after a full collection. */
export function memoryInUse(app: DesktopApp): Promise<{ heap: number; resident: number }> {
  return app.electron.evaluate(() => {
    process.getBuiltinModule('v8').setFlagsFromString('--expose-gc');
    const collect = process.getBuiltinModule('vm').runInNewContext('gc');
    collect();
    // Buffers are freed in the background, and only the next collection waits for that.
    collect();
    const { heapUsed, external, rss } = process.memoryUsage();
    return { heap: (heapUsed + external) / 1e6, resident: rss / 1e6 };
  });
}
