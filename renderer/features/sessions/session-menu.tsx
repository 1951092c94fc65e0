import type { Session } from '@shared/session';
import {
  Archive,
  ArchiveRestore,
  Ellipsis,
  FoldVertical,
  MessageSquare,
  OctagonX,
  Pause,
  Pencil,
  Play,
  UnfoldVertical,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { setPaused, updateSession } from '../../stores/controls';
import { openDialog } from '../../stores/dialogs';
import { toggleFolding, useDisclosure } from '../../stores/disclosure';
import { useIsConnected } from '../../stores/hosts';
import type { Selection } from '../../stores/navigation';
import { IconButton } from '../../ui/button';
import { Menu, MenuItem, MenuSeparator } from '../../ui/menu';
import { HostingMenuItems } from '../hosted/hosting-menu-items';
import { HostCardMenuItem } from '../network/host-cards';

interface SessionMenuProps {
  selection: Selection;
  session: Session;
}

export function SessionMenu({ selection, session }: SessionMenuProps): ReactElement {
  const { paused, archived } = session;
  const offline = !useIsConnected(selection.host);
  const folding = useDisclosure((store) => store.folding);
  return (
    <>
      <IconButton
        icon={MessageSquare}
        label="Send a message"
        disabled={offline}
        onClick={() => openDialog({ type: 'message', to: selection })}
      />
      <Menu trigger={<IconButton icon={Ellipsis} label="Session actions" />}>
        <MenuItem icon={Pencil} onSelect={() => openDialog({ type: 'rename', session: selection })}>
          Rename…
        </MenuItem>
        <MenuItem
          icon={archived ? ArchiveRestore : Archive}
          onSelect={() => void updateSession(selection, { archived: !archived })}
        >
          {archived ? 'Unarchive' : 'Archive'}
        </MenuItem>
        <MenuItem icon={folding ? UnfoldVertical : FoldVertical} onSelect={toggleFolding}>
          {folding ? 'Show every row' : 'Fold older rows'}
        </MenuItem>
        <HostCardMenuItem host={selection.host} sessionId={session.id} />
        <MenuSeparator />
        <MenuItem icon={paused ? Play : Pause} onSelect={() => void setPaused(!paused, selection)}>
          {paused ? 'Resume' : 'Pause new commands'}
        </MenuItem>
        <MenuItem
          icon={OctagonX}
          onSelect={() => openDialog({ type: 'stop_all', session: selection })}
        >
          Stop all in this session…
        </MenuItem>
        {session.hosting && <HostingMenuItems host={selection.host} session={session} />}
      </Menu>
    </>
  );
}
