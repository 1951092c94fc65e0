import { WORKTREES_TOPIC } from '@shared/api/hosting';
import type { Session } from '@shared/session';
import { CircleStop, FolderX } from 'lucide-react';
import type { ReactElement } from 'react';
import { attempt, call } from '../../stores/api';
import { openDialog } from '../../stores/dialogs';
import { useQuery } from '../../stores/query';
import { MenuItem } from '../../ui/menu';

export function HostingMenuItems({
  host,
  session,
}: {
  host: string;
  session: Session;
}): ReactElement {
  const { id: session_id, hosting } = session;
  const worktrees = useQuery(host, 'worktrees.list', {}, { topic: WORKTREES_TOPIC }).data;
  const path = worktrees?.find((worktree) => worktree.session_id === session_id)?.path;
  return (
    <>
      {hosting && hosting.state !== 'stopped' && (
        <MenuItem
          icon={CircleStop}
          onSelect={() => void attempt(call(host, 'agents.stop', { session_id }))}
        >
          Stop the agent
        </MenuItem>
      )}
      {path && (
        <MenuItem
          icon={FolderX}
          onSelect={() => openDialog({ type: 'remove_worktree', host, path })}
        >
          Remove its worktree…
        </MenuItem>
      )}
    </>
  );
}
