import { readFileSync } from 'node:fs';

/** Counted from the field after the name, in /proc/PID/stat. */
const START_TIME_FIELD = 19;

/** Tells a Linux process from any other that has had its id. Undefined once it has ended. */
export function startIdentity(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return `${boot}:${fields[START_TIME_FIELD]}`;
  } catch {
    return undefined;
  }
}
