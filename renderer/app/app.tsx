import type { ReactElement } from 'react';
import { useNavigation } from '../stores/navigation';
import { ErrorBoundary } from '../ui/error-boundary';
import styles from './app.module.css';
import { Overlays } from './overlays';
import { SCREENS } from './screens';
import { TopBar } from './top-bar';

export function App(): ReactElement {
  const id = useNavigation((store) => store.screen);
  const screen = SCREENS.find((entry) => entry.id === id) ?? SCREENS[0];
  return (
    <div className={styles.app}>
      <TopBar />
      <main className={styles.main}>
        <ErrorBoundary key={id}>{screen && <screen.component />}</ErrorBoundary>
      </main>
      <Overlays />
    </div>
  );
}
