import { formatCount } from '@shared/display/quantities';
import { LayoutGrid } from 'lucide-react';
import type { ReactElement } from 'react';
import { useAllSessions } from '../../stores/across-hosts';
import { setPaused } from '../../stores/controls';
import { openDialog } from '../../stores/dialogs';
import { useHosts, useIsAnyHostPaused } from '../../stores/hosts';
import { moveFocusWithArrows } from '../../ui/arrow-keys';
import { Button } from '../../ui/button';
import { oncePerPress } from '../../ui/once-per-press';
import { EmptyState, Screen } from '../../ui/screen';
import { folderOf, isCurrent } from '../sessions/session-groups';
import { FollowActivity } from './activity-bars';
import { AgentTile } from './agent-tile';
import styles from './overview.module.css';

/** A tile for each agent on every host, oldest first, so that a new one moves no other. */
export function OverviewScreen(): ReactElement {
  const agents = useAllSessions().filter(({ item }) => isCurrent(item));
  const hosts = useHosts((store) => store.hosts);
  const isPaused = useIsAnyHostPaused();
  const repositories = new Set(agents.map(({ host, item }) => `${host} ${folderOf(item)}`));

  if (agents.length === 0) {
    const start = <Button onClick={() => openDialog({ type: 'new_agent' })}>Start an agent</Button>;
    return (
      <EmptyState icon={LayoutGrid} title="No agents" action={start}>
        Each agent gets a tile here, with what it is doing or asking.
      </EmptyState>
    );
  }

  return (
    <Screen
      title={formatCount(agents.length, 'agent')}
      subtitle={`in ${formatCount(repositories.size, 'repository', 'repositories')}`}
      actions={
        <Button onClick={oncePerPress(() => void setPaused(!isPaused))}>
          {isPaused ? 'Resume all' : 'Pause all'}
        </Button>
      }
    >
      {hosts.map(({ name }) => (
        <FollowActivity key={name} host={name} />
      ))}
      <ul className={styles.tiles} aria-label="Agents" onKeyDown={moveFocusWithArrows}>
        {agents.map(({ key, host, item }) => (
          <AgentTile key={key} host={host} session={item} />
        ))}
      </ul>
    </Screen>
  );
}
