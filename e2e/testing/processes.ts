import { readdirSync, readFileSync } from 'node:fs';

/** A duration that no other test sleeps for, so that its processes can be found. */
export function uniqueSleep(): string {
  return `sleep 600.${process.pid}${process.hrtime.bigint()}`;
}

/** The live processes whose command line passes the test. */
export function processesWhere(isWanted: (line: string) => boolean): number[] {
  const runs = (pid: string) => {
    try {
      return isWanted(readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim());
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && runs(name))
    .map(Number);
}

/** The live processes whose whole command line is `line`. */
export function processesRunning(line: string): number[] {
  return processesWhere((candidate) => candidate === line);
}
