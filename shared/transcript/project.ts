import type { Execution } from '../execution';
import type { Notice } from '../notice';
import { ROOT_OWNER } from '../session';
import type { TranscriptDetail, TranscriptEvent } from '../transcript-event';
import { breadcrumbOf, nameOf } from './breadcrumb';
import { type Entry, type EventRow, executionRowKey, type RowBase } from './rows';

type Control = Extract<TranscriptDetail, { kind: 'control' }>;

const CONTROL_WORDS: Record<Control['action'], { done: string; failed: string }> = {
  poll: { done: 'polled', failed: 'could not poll' },
  input: { done: 'sent input to', failed: 'could not send input to' },
  interrupt: { done: 'sent an interrupt to', failed: 'could not interrupt' },
  stop: { done: 'stopped', failed: 'could not stop' },
};

function controlRow(
  base: RowBase,
  control: Control,
  target: Execution | undefined,
): EventRow | undefined {
  const { action, by, chars, error, execution_id } = control;
  const isPoll = action === 'poll' || (action === 'input' && chars === '');
  if (isPoll && error === undefined) return undefined;
  const words = CONTROL_WORDS[action][error === undefined ? 'done' : 'failed'];
  const agent = base.owner === ROOT_OWNER ? 'The agent' : base.owner;
  const name = target ? `"${nameOf(target)}"` : execution_id;
  return {
    ...base,
    kind: 'control',
    label: `${by === 'operator' ? 'You' : agent} ${words} ${name}`,
    executionId: execution_id,
    input: action === 'input' ? chars : undefined,
    error,
  };
}

/** Mail about the owner's own execution makes no row, as that execution's row already says it. */
function noticeLabel(notice: Notice, about: Execution | undefined): string | undefined {
  const { kind, forwarded_from } = notice;
  if (forwarded_from !== undefined) {
    return `Forwarded from ${forwarded_from}: ${(about && breadcrumbOf(about)) ?? 'a completion'}`;
  }
  if (kind === 'message') return 'Message to the agent';
  if (kind === 'reminder') return 'Reminder';
  return kind === 'flood' ? 'Monitor stopped for flooding' : undefined;
}

/** `shown` holds the executions that earlier events have given a row or a breadcrumb. */
function executionRow(
  { id: eventId, owner, at, detail }: TranscriptEvent,
  execution: Execution | undefined,
  shown: Set<Execution>,
): EventRow | undefined {
  if (execution === undefined || shown.has(execution)) return undefined;
  shown.add(execution);
  const breadcrumb = breadcrumbOf(execution);
  if (detail.kind === 'execution') {
    // Written out in full: a spread here takes most of the time of a long transcript.
    const key = executionRowKey(execution.execution_id);
    return { kind: 'execution', key, eventId, owner, at, depth: 0, execution, breadcrumb };
  }
  if (breadcrumb === undefined) return undefined;
  const key = `event:${eventId}`;
  return { kind: 'breadcrumb', key, eventId, owner, at, depth: 0, execution, breadcrumb };
}

function rowOf(
  event: TranscriptEvent,
  executions: ReadonlyMap<string, Execution>,
  shown: Set<Execution>,
): EventRow | undefined {
  const { id, owner, at, detail } = event;
  if (detail.kind === 'execution' || detail.kind === 'completion') {
    return executionRow(event, executions.get(detail.execution_id), shown);
  }
  const base: RowBase = { key: `event:${id}`, eventId: id, owner, at, depth: 0 };
  switch (detail.kind) {
    case 'control':
      return controlRow(base, detail, executions.get(detail.execution_id));
    case 'batch':
      return { ...base, kind: 'batch', count: detail.count };
    case 'call':
      // Waiting for mail is a poll too. An idle agent would bury its work under these.
      if (detail.tool === 'Wait' && detail.error === undefined) return undefined;
      return { ...base, kind: 'call', tool: detail.tool, error: detail.error };
    case 'prompt':
      // The notice that woke the agent has a row already.
      return detail.by === 'client' ? undefined : { ...base, kind: 'turn', detail };
    case 'turn_end':
    case 'edit':
    case 'lookup':
    case 'asked':
    case 'undo':
      return { ...base, kind: 'turn', detail };
    case 'notice': {
      const { notice } = detail;
      const label = noticeLabel(notice, executions.get(notice.execution_id ?? ''));
      return label ? { ...base, kind: 'notice', label, notice } : undefined;
    }
  }
}

/** Turns a session's events, oldest first, into its entries. */
export function projectEntries(
  events: readonly TranscriptEvent[],
  executions: ReadonlyMap<string, Execution>,
): Entry[] {
  const entries: Entry[] = [];
  const batches = new Map<number, Entry>();
  const shown = new Set<Execution>();
  for (const event of events) {
    const row = rowOf(event, executions, shown);
    if (row === undefined) continue;
    const parent = event.parent_id === undefined ? undefined : batches.get(event.parent_id);
    if (parent) {
      parent.push({ ...row, depth: 1 });
      continue;
    }
    const entry: Entry = [row];
    entries.push(entry);
    if (row.kind === 'batch') batches.set(event.id, entry);
  }
  // A `ToolCall` of nothing but empty polls has nothing to show.
  return entries.filter((entry) => entry[0].kind !== 'batch' || entry.length > 1);
}

/** The execution that an event names, whose record must be at hand to draw it. */
export function executionIdOf({ detail }: TranscriptEvent): string | undefined {
  if (detail.kind === 'notice') return detail.notice.execution_id;
  return 'execution_id' in detail ? detail.execution_id : undefined;
}
