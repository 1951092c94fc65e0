import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useAllLive, useAllSessions } from '../../stores/across-hosts';
import { closeDialog } from '../../stores/dialogs';
import { type ScreenId, useNavigation } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { Modal, ModalTitle } from '../../ui/dialog';
import {
  commandItems,
  placeItems,
  searchItems,
  selectedSessionItems,
  sessionItems,
  stopItems,
} from './items';
import { matchItems, type PaletteItem } from './matching';
import styles from './palette.module.css';

const MAX_ITEMS = 80;

interface PaletteProps {
  screens: readonly { id: ScreenId; title: string }[];
}

export function Palette({ screens }: PaletteProps): ReactElement {
  const [typed, setTyped] = useState('');
  const sessions = useAllSessions();
  const live = useAllLive();
  const selection = useNavigation((store) => store.selection);
  const selected = sessions.find(
    ({ host, item }) => host === selection?.host && item.id === selection.sessionId,
  );
  const candidates = [
    ...sessionItems(sessions),
    ...commandItems(),
    ...stopItems(live),
    ...(selection && selected ? selectedSessionItems(selection, selected.item) : []),
    ...placeItems(screens),
  ];
  const items = [...matchItems(candidates, typed).slice(0, MAX_ITEMS), ...searchItems(typed)];
  const groups = [...new Set(items.map((item) => item.group))];

  return (
    <Modal className={styles.palette} onClose={closeDialog}>
      <ModalTitle className="visually-hidden">Search and commands</ModalTitle>
      <Command label="Search and commands" shouldFilter={false} loop vimBindings={false}>
        <div className={styles.input}>
          <Search aria-hidden />
          <Command.Input
            placeholder="Search, jump to a session, or type /ps, /stop, /mode, /history"
            value={typed}
            onValueChange={setTyped}
          />
        </div>
        <Command.List className={styles.list}>
          {groups.map((group) => (
            <Command.Group
              key={group}
              value={group}
              heading={<span className="eyebrow">{revealHiddenCharacters(group)}</span>}
            >
              {items
                .filter((item) => item.group === group)
                .map((item) => (
                  <Item key={item.id} item={item} />
                ))}
            </Command.Group>
          ))}
        </Command.List>
        {items.length === 0 && (
          <p className={styles.empty}>No command or live execution matches. Type / to list them.</p>
        )}
      </Command>
    </Modal>
  );
}

function Item({ item }: { item: PaletteItem }): ReactElement {
  function run(): void {
    closeDialog();
    item.run();
  }
  return (
    <Command.Item className={styles.item} value={item.id} onSelect={run}>
      <item.icon aria-hidden />
      <span className="truncate">
        <AgentText text={item.label} />
      </span>
      <span className={styles.detail}>{item.detail && <AgentText text={item.detail} />}</span>
      {item.command && <code className="muted">{item.command}</code>}
    </Command.Item>
  );
}
