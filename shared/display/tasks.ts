import type { TaskFields, TaskRun } from '../task';
import { formatMoment } from './quantities';

const STATUS_WORDS: Record<TaskRun['status'], string> = {
  running: 'Running',
  succeeded: 'Succeeded',
  failed: 'Failed',
  stopped: 'Stopped',
  lost: 'Lost',
  skipped: 'Skipped',
};

export const TRIGGER_WORDS: Record<TaskRun['trigger'], string> = {
  schedule: 'Schedule',
  catch_up: 'Catch-up',
  manual: 'By hand',
};

export function describeAction({ command, agent, prompt, session, message }: TaskFields): string {
  return command ?? (agent ? `${agent}: ${prompt}` : `to ${session}: ${message}`);
}

export function describeRunStatus({ status, execution }: TaskRun): string {
  if (execution?.state === 'awaiting_approval') return 'Needs approval';
  if (execution?.state === 'queued') return 'Queued';
  if (execution?.ending === 'denied') return 'Denied';
  if (execution?.ending === 'timed_out') return 'Timed out';
  if (status === 'failed' && execution?.exit_code) return `Failed, exit ${execution.exit_code}`;
  return STATUS_WORDS[status];
}

/** What there is to say beyond the status: why it was skipped, was late or ended as it did. */
export function explainRun({ slot, first_slot, reason, execution }: TaskRun): string {
  const isStretch = first_slot !== undefined && first_slot !== slot;
  const stretch = isStretch ? `Every slot since ${formatMoment(first_slot)}.` : undefined;
  return [reason, stretch, execution?.diagnostic].filter(Boolean).join(' ');
}

/** A skipped stretch is dated by its last slot, and a run by its start. */
export function momentOfRun({ status, slot, at }: TaskRun): number {
  return status === 'skipped' ? (slot ?? at) : at;
}
