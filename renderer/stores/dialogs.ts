import type { InputOf } from '@shared/api/operator-api';
import type { Execution } from '@shared/execution';
import { create } from 'zustand';
import type { ExecutionRef, Selection, SessionRef } from './navigation';

export type SessionChanges = Omit<InputOf<'sessions.update'>, 'session_id'>;

export type DialogRequest =
  | { type: 'palette' }
  | { type: 'shortcuts' }
  | { type: 'add_host' }
  | { type: 'remove_host'; host: string }
  | { type: 'attach' }
  | { type: 'new_agent' }
  | { type: 'remove_worktree'; host: string; path: string }
  | { type: 'rename'; session: SessionRef }
  | { type: 'widen'; session: SessionRef; changes: SessionChanges }
  | { type: 'message'; to: Selection }
  | { type: 'stop_all'; session?: SessionRef }
  | { type: 'older_authority'; host: string; executions: Execution[] }
  | { type: 'undo'; host: string; id: string; paths?: string[] }
  | { type: 'evidence'; execution: ExecutionRef };

export const useDialog = create<{ dialog: DialogRequest | undefined }>(() => ({
  dialog: undefined,
}));

export function openDialog(dialog: DialogRequest): void {
  useDialog.setState({ dialog });
}

export function closeDialog(): void {
  useDialog.setState({ dialog: undefined });
}
