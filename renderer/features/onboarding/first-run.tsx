import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { startDemo } from '../../stores/controls';
import { openDialog } from '../../stores/dialogs';
import { useHostStatus } from '../../stores/hosts';
import { showScreen } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { chooseHost } from '../hosts/host-picker';
import { SandboxSummary } from '../sandbox/sandbox-summary';
import { AttachGuide } from './attach-guide';
import styles from './onboarding.module.css';

export function FirstRun(): ReactElement {
  const health = useHostStatus(LOCAL_HOST)?.sandbox;
  function showSandbox(): void {
    chooseHost(LOCAL_HOST);
    showScreen('sandbox');
  }
  const details = (
    <Button variant="link" onClick={showSandbox}>
      {health?.available ? 'Details' : 'Set it up'}
    </Button>
  );
  return (
    <div className={styles.page}>
      <div className={styles.welcome}>
        <div>
          <h1>Watch what your agents run</h1>
          <p className={styles.lead}>
            Their commands run confined and appear here. What needs more reach becomes a card for
            you, and every result is kept.
          </p>
        </div>
        <section className="stack">
          <h2 className="eyebrow">Start an agent</h2>
          <div className={styles.demo}>
            <Button onClick={() => openDialog({ type: 'new_agent' })}>Start one here</Button>
            <p className="muted">It gets a worktree and a terminal of its own.</p>
          </div>
        </section>
        <section className="stack">
          <h2 className="eyebrow">Or attach one</h2>
          <AttachGuide />
        </section>
        {health && (
          <section className="stack">
            <h2 className="eyebrow">Sandbox</h2>
            <SandboxSummary health={health} action={details} />
          </section>
        )}
        <section className="stack">
          <h2 className="eyebrow">Or look around first</h2>
          <div className={styles.demo}>
            <Button variant="primary" icon={Play} onClick={() => void startDemo()}>
              Run the demo
            </Button>
            <p className="muted">Scripted agents run real commands in a scratch folder.</p>
          </div>
        </section>
      </div>
    </div>
  );
}
