import type { Session } from '@shared/session';
import type { ComponentType, ReactElement } from 'react';
import type { Selection, SessionTabId } from '../../stores/navigation';
import { showSessionTab, useNavigation } from '../../stores/navigation';
import { ChangesTab } from '../changes/changes-tab';
import { AgentTerminal } from '../hosted/agent-terminal';
import { Transcript } from '../transcript/transcript';
import styles from './sessions.module.css';

interface SessionTab {
  id: SessionTabId;
  /** Undefined where the session does not have this tab. */
  title(session: Session): string | undefined;
  component: ComponentType<{ selection: Selection }>;
}

const TABS: readonly SessionTab[] = [
  { id: 'activity', title: () => 'Activity', component: Transcript },
  {
    id: 'changes',
    title: ({ changes }) => (changes?.files ? `Changes · ${changes.files}` : 'Changes'),
    component: ChangesTab,
  },
  {
    id: 'terminal',
    title: ({ hosting, closed_at }) =>
      hosting && closed_at === undefined ? 'Terminal' : undefined,
    component: AgentTerminal,
  },
];

export function SessionTabs({
  selection,
  session,
}: {
  selection: Selection;
  session: Session;
}): ReactElement {
  const chosen = useNavigation((store) => store.sessionTab);
  const tabs = TABS.filter((tab) => tab.title(session) !== undefined);
  const shown = tabs.find(({ id }) => id === chosen) ?? tabs[0];
  return (
    <>
      {tabs.length > 1 && (
        <nav className={styles.tabs} aria-label="Parts of the session">
          {tabs.map((tab) => (
            <button
              key={tab.id}
              type="button"
              aria-current={tab === shown || undefined}
              onClick={() => showSessionTab(tab.id)}
            >
              {tab.title(session)}
            </button>
          ))}
        </nav>
      )}
      <div className={styles.transcript}>{shown && <shown.component selection={selection} />}</div>
    </>
  );
}
