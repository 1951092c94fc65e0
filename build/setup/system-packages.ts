import { spawnSync } from 'node:child_process';
import { type Command, findProgram, isRoot, runQuietly, say } from './programs';
import {
  type Evidence,
  type Purpose,
  SYSTEM_PACKAGES,
  type SystemPackage,
} from './system-package-list';

export type PackageManager = 'apt' | 'dnf' | 'pacman';

function findPackageManager(): PackageManager | undefined {
  return (['apt', 'dnf', 'pacman'] as const).find((name) => findProgram(name));
}

function isPresent(evidence: Evidence, libraries: string): boolean {
  if ('program' in evidence) return findProgram(evidence.program) !== undefined;
  if ('library' in evidence) return libraries.includes(`${evidence.library} `);
  return spawnSync('/bin/sh', ['-c', evidence.succeeds]).status === 0;
}

export function missingPackages(wanted: SystemPackage[]): SystemPackage[] {
  const listing = spawnSync(findProgram('ldconfig') ?? 'ldconfig', ['-p'], { encoding: 'utf8' });
  return wanted.filter(({ evidence }) => !isPresent(evidence, listing.stdout ?? ''));
}

/** Debian 13 and Ubuntu 24.04 added `t64` to the names of some libraries. */
export function aptAlternatives({ apt, evidence }: SystemPackage): string {
  return 'library' in evidence ? `${apt}t64 | ${apt}` : apt;
}

export function installCommands(manager: PackageManager, packages: SystemPackage[]): Command[] {
  const names = [...new Set(packages.map((entry) => entry[manager]))];
  if (manager === 'dnf') return [['dnf', 'install', '-y', ...names]];
  if (manager === 'pacman') return [['pacman', '-S', '--needed', '--noconfirm', ...names]];
  const wanted = packages.map(aptAlternatives).join(', ');
  return [
    ['apt-get', 'update'],
    ['apt-get', 'satisfy', '-y', '--no-install-recommends', wanted],
  ];
}

export function lineToPaste(commands: Command[]): string {
  const quote = (word: string): string => (word.includes(' ') ? `'${word}'` : word);
  return commands.map((command) => `sudo ${command.map(quote).join(' ')}`).join(' && ');
}

/** Installs what is missing when run as root, and otherwise fails with one command to paste. */
export async function ensureSystemPackages(purposes: Purpose[]): Promise<void> {
  if (process.platform !== 'linux') return;
  const missing = missingPackages(purposes.flatMap((purpose) => SYSTEM_PACKAGES[purpose]));
  if (missing.length === 0) return;
  const manager = findPackageManager();
  const names = missing.map((entry) => entry[manager ?? 'apt']).join(', ');
  if (!manager) {
    say(`these Debian packages, or your system's own, seem to be missing: ${names}`);
    return;
  }
  const commands = installCommands(manager, missing);
  if (!isRoot()) {
    const line = lineToPaste(commands);
    throw new Error(`some system packages are missing. Run this, then try again:\n\n  ${line}\n`);
  }
  say(`installing ${names}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const command of commands) {
    await runQuietly(command, { env }).catch((error: unknown) => {
      // One broken source fails the refresh of the lists, and the others may still serve.
      if (command === commands.at(-1)) throw error;
    });
  }
}
