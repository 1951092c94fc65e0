import type { ReactElement } from 'react';
import { UndoDialog } from '../features/changes/undo-dialog';
import { NewAgentDialog } from '../features/hosted/new-agent-dialog';
import { RemoveWorktreeDialog } from '../features/hosted/remove-worktree-dialog';
import { AddHostDialog, RemoveHostDialog } from '../features/hosts/host-dialogs';
import { AttachDialog } from '../features/onboarding/attach-guide';
import { Palette } from '../features/palette/palette';
import { StopAllDialog } from '../features/processes/stop-all-dialog';
import {
  MessageDialog,
  OlderAuthorityDialog,
  RenameDialog,
} from '../features/sessions/session-dialogs';
import { WidenDialog } from '../features/sessions/widen-dialog';
import { ShortcutsDialog } from '../features/shortcuts/shortcuts-dialog';
import { EvidenceDialog } from '../features/transcript/evidence-dialog';
import { useDialog } from '../stores/dialogs';
import { SCREENS } from './screens';

export function RequestedDialog(): ReactElement | null {
  const dialog = useDialog((store) => store.dialog);
  switch (dialog?.type) {
    case undefined:
      return null;
    case 'palette':
      return <Palette screens={SCREENS} />;
    case 'shortcuts':
      return <ShortcutsDialog />;
    case 'add_host':
      return <AddHostDialog />;
    case 'remove_host':
      return <RemoveHostDialog host={dialog.host} />;
    case 'attach':
      return <AttachDialog />;
    case 'new_agent':
      return <NewAgentDialog />;
    case 'remove_worktree':
      return <RemoveWorktreeDialog host={dialog.host} path={dialog.path} />;
    case 'rename':
      return <RenameDialog session={dialog.session} />;
    case 'widen':
      return <WidenDialog session={dialog.session} changes={dialog.changes} />;
    case 'message':
      return <MessageDialog to={dialog.to} />;
    case 'stop_all':
      return <StopAllDialog session={dialog.session} />;
    case 'older_authority':
      return <OlderAuthorityDialog host={dialog.host} executions={dialog.executions} />;
    case 'undo':
      return <UndoDialog {...dialog} />;
    case 'evidence':
      return <EvidenceDialog {...dialog.execution} />;
  }
}
