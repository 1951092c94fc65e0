import type { ReactElement } from 'react';
import { Inbox } from '../features/inbox/inbox';
import { Sidebar } from '../features/sessions/sidebar';
import { Banners } from '../features/status/banners';
import { StatusZone } from '../features/status/status-zone';
import { TerminalPanel } from '../features/terminal/terminal-panel';
import { useNavigation } from '../stores/navigation';
import { ErrorBoundary } from '../ui/error-boundary';
import styles from './app.module.css';
import { Overlays } from './overlays';
import { SCREENS } from './screens';
import { TopBar } from './top-bar';
import { useWindowCommands } from './use-window-commands';

export function App(): ReactElement {
  const id = useNavigation((store) => store.screen);
  const screen = SCREENS.find((entry) => entry.id === id);
  useWindowCommands();
  return (
    <div className={styles.app} data-screen={id}>
      <TopBar />
      {(id === 'sessions' || id === 'overview') && <Sidebar />}
      <main className={styles.main} data-region tabIndex={-1}>
        <Banners />
        <ErrorBoundary key={id}>{screen && <screen.component />}</ErrorBoundary>
        <ErrorBoundary>
          <TerminalPanel />
        </ErrorBoundary>
      </main>
      <Inbox />
      <StatusZone />
      <ErrorBoundary>
        <Overlays />
      </ErrorBoundary>
    </div>
  );
}
