import { readdirSync, readFileSync } from 'node:fs';

/** A duration that no other test sleeps for, so that its processes can be found. */
export function uniqueSleep(): string {
  return `sleep 600.${process.pid}${process.hrtime.bigint()}`;
}

/** The live processes whose whole command line is `line`. */
export function processesRunning(line: string): number[] {
  const runs = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim() === line;
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && runs(name))
    .map(Number);
}
