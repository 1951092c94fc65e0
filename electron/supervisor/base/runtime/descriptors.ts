import { readdirSync, readFileSync } from 'node:fs';

/** Its pipes, its terminal, its spool and its session's loopback. */
const PER_COMMAND = 8;
/** Left for the operator's connections, and for reading and searching output. */
const RESERVE = 64;
/** With this many to spare, counting is not worth its cost. */
const PLENTY = 4096;

function readLimit(): number {
  if (process.platform !== 'linux') return Infinity;
  const limit = /^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1];
  return limit === undefined ? Infinity : Number(limit);
}

/** Keeps commands from using up the file descriptors that the operator needs to stop them. */
export class DescriptorBudget {
  readonly limit = readLimit();

  /** How many more commands can start. The `starting` ones have yet to open their descriptors. */
  room({ running, starting }: { running: number; starting: number }): number {
    const unclaimed = this.limit - running * PER_COMMAND - PLENTY;
    if (unclaimed >= PLENTY) return Math.floor(unclaimed / PER_COMMAND);
    // A command opens its spool only at its first output.
    const promised = starting * PER_COMMAND + running;
    const free = this.limit - this.countOpen() - promised - RESERVE;
    return Math.max(running === 0 ? 1 : 0, Math.floor(free / PER_COMMAND));
  }

  private countOpen(): number {
    try {
      return readdirSync('/proc/self/fd').length;
    } catch {
      return this.limit;
    }
  }
}
