import type { ReactElement } from 'react';
import { closeDialog } from '../../stores/dialogs';
import { Dialog } from '../../ui/dialog';
import { Keys } from '../../ui/keys';
import { SHORTCUTS, type Shortcut } from './shortcuts';
import styles from './shortcuts.module.css';

const SECTIONS: Record<string, Shortcut[]> = {
  Anywhere: [
    SHORTCUTS.palette,
    { chord: 'Mod+1…5', label: 'Switch screen' },
    { chord: 'Mod+,', label: 'Settings' },
    SHORTCUTS.nextRegion,
    SHORTCUTS.sheet,
  ],
  Cards: [
    SHORTCUTS.inbox,
    SHORTCUTS.allow,
    { chord: 'Mod+Enter', label: 'Press the focused Allow button' },
    SHORTCUTS.deny,
  ],
  Sessions: [SHORTCUTS.nextSession, SHORTCUTS.previousSession, SHORTCUTS.message],
  Transcript: [
    { chord: 'ArrowUp+ArrowDown', label: 'Move between rows' },
    { chord: 'Enter', label: 'Open or close a row' },
    { chord: 'End', label: 'Go to the end, and follow' },
  ],
};

export function ShortcutsDialog(): ReactElement {
  return (
    <Dialog title="Keyboard shortcuts" size="large" onClose={closeDialog}>
      <div className={styles.sheet}>
        {Object.entries(SECTIONS).map(([title, shortcuts]) => (
          <section key={title}>
            <h3 className="eyebrow">{title}</h3>
            <ul>
              {shortcuts.map(({ chord, label }) => (
                <li key={chord}>
                  {label} <Keys chord={chord} />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
