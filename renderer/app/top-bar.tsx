import { Keyboard, Plus, Search, Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { SHORTCUTS } from '../features/shortcuts/shortcuts';
import { openDialog } from '../stores/dialogs';
import { showScreen, useNavigation } from '../stores/navigation';
import { Button, IconButton } from '../ui/button';
import { Keys } from '../ui/keys';
import styles from './app.module.css';
import { SCREENS } from './screens';

export function TopBar(): ReactElement {
  const current = useNavigation((store) => store.screen);
  return (
    <header className={styles.topBar} data-region tabIndex={-1}>
      <span className={styles.brand}>Watchdeck</span>
      <nav className={styles.tabs} aria-label="Screens">
        {SCREENS.filter((screen) => screen.tab).map(({ id, title }) => (
          <button
            key={id}
            type="button"
            className={styles.tab}
            aria-current={id === current ? 'page' : undefined}
            onClick={() => showScreen(id)}
          >
            {title}
          </button>
        ))}
      </nav>
      <button
        type="button"
        className={styles.search}
        onClick={() => openDialog({ type: 'palette' })}
      >
        <Search aria-hidden />
        <span className="truncate">Search, or type /ps</span>
        <Keys chord={SHORTCUTS.palette.chord} />
      </button>
      <Button
        icon={Plus}
        className={styles.newAgent}
        aria-label="New agent"
        onClick={() => openDialog({ type: 'new_agent' })}
      >
        <span>New agent</span>
      </Button>
      <IconButton
        icon={Keyboard}
        label="Keyboard shortcuts"
        onClick={() => openDialog({ type: 'shortcuts' })}
      />
      <IconButton icon={Settings} label="Settings" onClick={() => showScreen('settings')} />
    </header>
  );
}
