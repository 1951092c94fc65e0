import type { Ending, Execution, Hint } from '@shared/execution';
import type { ProcessEnd } from '../../base/process/launch-spec';
import { makeHint } from '../sandbox/hints/hint';
import { limitHints } from '../sandbox/limit-hints';

/** The facts that are known only once an execution is over. */
export interface Conclusion
  extends Pick<Execution, 'exit_code' | 'signal' | 'diagnostic' | 'finished_at' | 'wall_ms'> {
  ending: Ending;
  hints?: Hint[];
}

/** Why Watchdeck is ending a process. */
export interface StopReason {
  ending: 'stopped' | 'timed_out' | 'output_limit';
  diagnostic?: string;
}

export interface Requests {
  stop: StopReason | undefined;
  interrupted: boolean;
}

function leftoverHint(count: number): Hint {
  const left =
    count === 1 ? '1 process running, which was' : `${count} processes running, which were`;
  return makeHint(
    'leftover_processes',
    `The shell left ${left} ended with it.`,
    `Run long work without "&" and with a small yield_time_ms: it then goes on in the background under its execution_id.`,
  );
}

/** Combines how the process ended with what had been asked of it. */
export function conclude(end: ProcessEnd, { stop, interrupted }: Requests): Conclusion {
  if (end.kind === 'launch_failed' || end.kind === 'lost') {
    return { ending: end.kind, diagnostic: end.cause };
  }
  // After a stop, a status may be the signal's doing or the command's own, so neither is claimed.
  if (stop !== undefined) return stop;
  const hints = end.leftovers > 0 ? [leftoverHint(end.leftovers)] : [];
  hints.push(...limitHints(end));
  if (end.kind === 'exited') return { ending: 'exited', exit_code: end.code, hints };
  const ending = interrupted && end.signal === 'SIGINT' ? 'interrupted' : 'signaled';
  return { ending, signal: end.signal, hints };
}
