import type { ChangeCounts, CheckpointNotes } from '@shared/changes';
import type { Failure } from '@shared/errors';
import type { ActionRecord } from '../../../base/history/checkpoints/action-store';
import type { SessionTotals } from '../../../base/history/checkpoints/change-store';

export interface RecorderSettings {
  max_file_bytes: number;
  quota_bytes: number;
  keep_days: number;
  leave_out: string[];
  /** Free space on the disk that checkpoints never take. */
  reserve_bytes: number;
  /** Without it, every checkpoint scans the whole workspace. */
  watch: boolean;
}

export interface RecorderData {
  storePath: string;
  settings: RecorderSettings;
}

/** A workspace at one moment. */
export interface Visit {
  root: string;
  now: number;
  /** Real paths that are never read, such as credential stores and Watchdeck's own state. */
  sealed: string[];
  /** The executions there whose calls have returned, such as a dev server. */
  background: string[];
}

export interface ActionSummary {
  changes?: ChangeCounts;
  checkpoint?: CheckpointNotes;
}

export interface UndoRequest {
  id: string;
  paths?: string[];
  include_doubtful: boolean;
  /** Real paths that can run a program or widen permissions. */
  guarded: string[];
}

/** What the recorder says unasked. */
export type RecorderEvent =
  | { type: 'session_totals'; sessionId: string; totals: SessionTotals }
  | { type: 'ended'; action: ActionRecord; summary: ActionSummary; paths: string[] }
  /** Without a text, the problem is over. */
  | { type: 'problem'; id: string; text?: string };

export interface Request {
  id: number;
  method: string;
  parameters: unknown[];
}

export type Reply =
  | { id: number; result: unknown }
  | { id: number; failure: Failure; isDamaged: boolean }
  | { event: RecorderEvent };
