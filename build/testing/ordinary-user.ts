import {
  chmodSync,
  chownSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ELECTRON_RECORD, findElectron } from '../../electron/cli/electron-runtime';
import { builtFile, installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { cacheRoot } from '../setup/cache';
import { type Command, isRoot, runQuietly } from '../setup/programs';
import { type Tally, tallyVitest } from '../tasks/tally';

/**
 * An account that every distribution has. Not `nobody`: in a user namespace root's files seem to be
 * its own, which hides what real users meet.
 */
const ORDINARY_ID = 1;
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';

/** Binds pairs of paths, up to `--`, and then runs the rest of its arguments. */
const BIND_AND_RUN = `
  while [ "$1" != -- ]; do mount --bind -o ro "$1" "$2" || exit; shift 2; done
  shift; exec "$@"`;

/** The words that run a command as an ordinary user under root, and as the current user otherwise. */
export function dropRoot(): string[] {
  return isRoot()
    ? ['setpriv', `--reuid=${ORDINARY_ID}`, `--regid=${ORDINARY_ID}`, '--clear-groups']
    : [];
}

/** Hands a folder that the test made to the user of `dropRoot`. */
export function giveToOrdinaryUser(folder: string): void {
  if (isRoot()) chownSync(folder, ORDINARY_ID, ORDINARY_ID);
}

export interface Rerun extends Tally {
  /** The user that the tests ran as. */
  uid: number;
  /** The files that ran at least one test, and passed all of theirs. */
  passedFiles: string[];
}

function readRerun(report: string, checkout: string): Rerun {
  const json = readFileSync(report, 'utf8');
  const { testResults } = JSON.parse(json) as {
    testResults: { name: string; assertionResults: { status: string }[] }[];
  };
  const passedFiles = testResults
    .filter(
      ({ assertionResults: tests }) =>
        tests.length > 0 && tests.every(({ status }) => status === 'passed'),
    )
    .map(({ name }) => relative(checkout, name));
  return { ...tallyVitest(json), uid: statSync(report).uid, passedFiles: passedFiles.sort() };
}

/**
 * Runs test files in a vitest of their own as an ordinary user, and rejects with their output if
 * one fails. The checkout and Electron may lie under root's home, which that user cannot enter, so
 * a private mount namespace shows them in an open place. `downloads` are the entries of the
 * set-up's cache that the tests need.
 */
export async function rerunAsOrdinaryUser(
  testFiles: string[],
  downloads: string[] = [],
): Promise<Rerun> {
  const stage = mkdtempSync('/var/tmp/wd-user-');
  chmodSync(stage, 0o755);
  const binds: [source: string, target: string][] = [];
  const reachable = (source: string, name: string): string => {
    if (!isRoot()) return source;
    mkdirSync(join(stage, name));
    binds.push([source, join(stage, name)]);
    return join(stage, name);
  };
  const checkout = reachable(installationRoot, 'checkout');
  const electron = join(reachable(dirname(findElectron()), 'electron'), basename(findElectron()));
  const nodePrefix = await runQuietly(['node', '-p', 'path.resolve(process.execPath, "../..")']);
  const path = `${SYSTEM_PATH}:${join(reachable(nodePrefix.trim(), 'node'), 'bin')}`;

  for (const entry of downloads) reachable(entry, basename(entry));

  // Where the recorded Electron is out of reach, `watchdeck` would download another.
  const record = join(stage, ELECTRON_RECORD);
  writeFileSync(record, electron, { mode: 0o644 });
  const recordBind = [
    record,
    join(checkout, relative(installationRoot, builtFile(ELECTRON_RECORD))),
  ];

  const home = join(stage, 'home');
  mkdirSync(home);
  giveToOrdinaryUser(home);
  const report = join(home, 'report.json');
  const vitest: Command = [
    'env',
    `--chdir=${checkout}`,
    ...dropRoot(),
    electron,
    'node_modules/vitest/vitest.mjs',
    'run',
    // The checkout is read-only, and these two keep vitest from writing there.
    ...['--no-cache', '--configLoader=runner'],
    ...['--maxWorkers=1', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`],
    ...testFiles,
  ];
  const command: Command = isRoot()
    ? [
        'unshare',
        '--mount',
        'sh',
        '-c',
        BIND_AND_RUN,
        'sh',
        ...binds.flat(),
        ...recordBind,
        '--',
        ...vitest,
      ]
    : vitest;
  try {
    await runQuietly(command, {
      env: {
        HOME: home,
        PATH: path,
        LANG: 'C.UTF-8',
        ELECTRON_RUN_AS_NODE: '1',
        WATCHDECK_FULL: '1',
        WATCHDECK_SETUP_CACHE: isRoot() ? stage : cacheRoot(),
      },
    });
    return readRerun(report, checkout);
  } finally {
    // Not recursive, so that nothing could be deleted through a mount.
    for (const [, target] of binds) rmdirSync(target);
    rmSync(stage, { recursive: true, force: true });
  }
}
