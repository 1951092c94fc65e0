import type { Failure } from '../errors';
import type { Execution } from '../execution';
import type { Notice } from '../notice';
import type { TurnDetail } from '../turn';
import type { Mark } from './marks';

export interface RowBase {
  /** Stable for the life of the row. */
  key: string;
  eventId: number;
  owner: string;
  at: number;
  /** How many groups and `ToolCall`s it is inside. */
  depth: number;
}

/** The initiating row, which owns the command, its state and its output. */
export interface ExecutionRow extends RowBase {
  kind: 'execution';
  execution: Execution;
  breadcrumb: string | undefined;
}

/** The breadcrumb of an execution whose initiating row is on an older page. */
export interface BreadcrumbRow extends RowBase {
  kind: 'breadcrumb';
  execution: Execution;
  breadcrumb: string;
}

/** Input, an interrupt, a stop, or any control that failed. */
export interface ControlRow extends RowBase {
  kind: 'control';
  label: string;
  executionId: string;
  /** Shown only on disclosure. */
  input: string | undefined;
  error: Failure | undefined;
}

export interface NoticeRow extends RowBase {
  kind: 'notice';
  label: string;
  notice: Notice;
}

export interface CallRow extends RowBase {
  kind: 'call';
  tool: string;
  error: Failure | undefined;
}

/** A `ToolCall`. Its children follow it, one level deeper. */
export interface BatchRow extends RowBase {
  kind: 'batch';
  count: number;
}

/** A prompt, the end of a turn, a question, or a call of the client's own tools. */
export interface TurnRow extends RowBase {
  kind: 'turn';
  detail: TurnDetail;
}

export interface GroupRow extends RowBase {
  kind: 'group';
  summary: string;
  marks: Mark[];
  open: boolean;
  /** It is open if any of these keys is, so it stays open as its run of rows grows either way. */
  openKeys: string[];
}

export type EventRow =
  ExecutionRow | BreadcrumbRow | ControlRow | NoticeRow | CallRow | BatchRow | TurnRow;
export type Row = EventRow | GroupRow;

/** A top-level row and, for a `ToolCall`, its children. */
export type Entry = [EventRow, ...EventRow[]];

export function executionRowKey(executionId: string): string {
  return `execution:${executionId}`;
}
