import type { ReactElement } from 'react';
import { showScreen, useNavigation } from '../stores/navigation';
import styles from './app.module.css';
import { SCREENS } from './screens';

export function TopBar(): ReactElement {
  const current = useNavigation((store) => store.screen);
  return (
    <header className={styles.topBar}>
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
    </header>
  );
}
