import type { Authority } from '@shared/boundary';
import type { Execution } from '@shared/execution';
import { OutputTotals } from '../../base/output/line-count';
import type { OutputStore } from '../../base/output/output-store';
import { catchUp } from '../../base/output/spool';
import type { LiveParts } from './live-execution';
import { LiveExecution } from './live-execution';

/** Settles what a supervisor that died had left unfinished. Nothing is run again. */
export function settleAbandoned(
  record: Execution,
  authority: Authority,
  parts: LiveParts & { output: OutputStore },
): void {
  const totals = catchUp(new OutputTotals(), parts.output.rawPath(record));
  // A foreground call died with the supervisor, so its owner too can learn only by mail.
  const facts = {
    ...record,
    yielded: true,
    output_bytes: totals.bytes,
    output_lines: totals.lines,
  };
  // Nobody asked for this withdrawal, so an agent that waits for its card must be woken.
  const live = new LiveExecution(facts, authority, parts, () => ({
    settling: (_execution, notice) => ({ ...notice, kind: 'completion', wakes: true }),
  }));
  if (record.state === 'running' || record.state === 'stopping') {
    live.settle({ ending: 'lost', diagnostic: 'Watchdeck ended unexpectedly while it ran.' });
  } else {
    live.settle({
      ending: 'cancelled',
      diagnostic: 'Watchdeck ended unexpectedly before it started. Ask again if you still need it.',
    });
  }
}
