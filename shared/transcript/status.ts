import { formatClock, formatCount } from '../display/quantities';
import type { Execution } from '../execution';

/** Each tone has its own shape in the window, so that colour carries no meaning alone. */
export type StatusTone =
  | 'waiting'
  | 'queued'
  | 'running'
  | 'watching'
  | 'success'
  | 'neutral'
  | 'stopped'
  | 'failure'
  | 'denied'
  | 'unknown';

export interface ExecutionStatus {
  tone: StatusTone;
  /** Empty for a plain success, which its mark says well enough. */
  label: string;
}

const EXPECTED_OUTCOMES: Partial<Record<NonNullable<Execution['outcome']>, string>> = {
  no_match: 'no match',
  different: 'different',
  false: 'false',
};

/** What a row is called: its command, or what a monitor watches. */
export function titleOf(execution: Execution): string {
  if (execution.kind !== 'monitor') return execution.command;
  const verb = execution.state === 'finished' ? 'Watched' : 'Watching';
  return `${verb}: ${execution.description ?? execution.command}`;
}

export function eventCountOf(monitor: Execution): string {
  return formatCount(monitor.event_count ?? 0, 'event');
}

/** A fixed time of day, never a countdown. A queued monitor has none yet. */
export function expiryOf(monitor: Execution): string | undefined {
  return monitor.expires_at === undefined ? undefined : `until ${formatClock(monitor.expires_at)}`;
}

export function statusOf(execution: Execution): ExecutionStatus {
  switch (execution.state) {
    case 'awaiting_approval':
      return { tone: 'waiting', label: 'waiting for approval' };
    case 'queued':
      return { tone: 'queued', label: 'queued' };
    case 'stopping':
      return { tone: 'running', label: 'stopping' };
    case 'running':
      return execution.kind === 'monitor'
        ? { tone: 'watching', label: watchingLabel(execution) }
        : { tone: 'running', label: 'running' };
    case 'finished':
      return endingStatus(execution);
  }
}

function watchingLabel(monitor: Execution): string {
  return [eventCountOf(monitor), expiryOf(monitor)].filter(Boolean).join(' · ');
}

function endingStatus(execution: Execution): ExecutionStatus {
  switch (execution.ending) {
    case 'exited':
      return exitStatus(execution);
    case 'signaled':
      return { tone: 'failure', label: `signaled ${execution.signal ?? ''}`.trim() };
    case 'interrupted':
      return { tone: 'stopped', label: 'interrupted' };
    case 'stopped':
      return { tone: 'stopped', label: 'stopped' };
    case 'cancelled':
      return { tone: 'stopped', label: 'cancelled' };
    case 'timed_out':
      // Every monitor is given an expiry, so reaching it is no fault.
      return { tone: execution.kind === 'monitor' ? 'neutral' : 'failure', label: 'timed out' };
    case 'output_limit':
      return { tone: 'failure', label: 'hit the output limit' };
    case 'launch_failed':
      return { tone: 'failure', label: 'failed to start' };
    case 'denied':
      return { tone: 'denied', label: 'denied' };
    case 'lost':
    case undefined:
      return { tone: 'unknown', label: 'ending unknown' };
  }
}

function exitStatus({ outcome, exit_code }: Execution): ExecutionStatus {
  const expected = outcome && EXPECTED_OUTCOMES[outcome];
  if (expected) return { tone: 'neutral', label: expected };
  if (exit_code === 0) return { tone: 'success', label: '' };
  return { tone: 'failure', label: `exit ${exit_code}` };
}

/** The ending in full. Only `exited` has an exit code, and a signal is never given as one. */
export function describeEnding(execution: Execution): string | undefined {
  if (execution.state !== 'finished') return undefined;
  switch (execution.ending) {
    case 'exited':
      return `exit code ${execution.exit_code}`;
    case 'signaled':
      return `signaled by ${execution.signal ?? 'a signal'}, which nobody requested`;
    case 'interrupted':
      return `interrupted on request (${execution.signal ?? 'SIGINT'})`;
    case 'stopped':
      // A diagnostic gives another cause, such as a monitor's flood.
      return execution.diagnostic ? 'stopped' : 'stopped on request';
    case 'cancelled':
      return 'cancelled before it started';
    case 'lost':
      return 'lost: Watchdeck did not see it end';
    default:
      return statusOf(execution).label;
  }
}

/** What to call an execution's diagnostic. An error after the launch is no failure to start. */
export function diagnosticHeading(execution: Execution): string {
  if (execution.ending === 'launch_failed') return 'Failed to start';
  if (execution.ending === 'denied') return 'Denied';
  if (execution.ending === 'cancelled') return 'Cancelled';
  return execution.started_at === undefined ? 'Note' : 'After it started';
}
