import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

/** A `sleep` that no other test runs, so that its processes can be counted from outside. */
export function uniqueSleep(): { command: string; count(): number } {
  const seconds = `600.${randomInt(1e9)}`;
  const isOurs = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { command: `sleep ${seconds}`, count: () => readdirSync('/proc').filter(isOurs).length };
}
