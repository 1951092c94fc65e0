import { Activity, OctagonX, Pause, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { useAllLive } from '../../stores/across-hosts';
import { setPaused } from '../../stores/controls';
import { openDialog } from '../../stores/dialogs';
import { useIsAnyHostPaused } from '../../stores/hosts';
import { Button } from '../../ui/button';
import { oncePerPress } from '../../ui/once-per-press';
import { EmptyState, Screen } from '../../ui/screen';
import { AllPorts } from '../network/port-lists';
import { ProcessTable } from './process-table';
import { UnseenButton } from './unseen-button';
import { useHeldProcesses } from './use-held-processes';

export function ProcessesScreen(): ReactElement {
  const processes = useAllLive();
  const held = useHeldProcesses(processes);
  const paused = useIsAnyHostPaused();
  const actions = (
    <>
      <UnseenButton {...held} />
      <Button icon={paused ? Play : Pause} onClick={oncePerPress(() => void setPaused(!paused))}>
        {paused ? 'Resume all' : 'Pause all'}
      </Button>
      <Button
        variant="danger"
        icon={OctagonX}
        disabled={processes.length === 0}
        onClick={() => openDialog({ type: 'stop_all' })}
      >
        Stop all…
      </Button>
    </>
  );
  return (
    <Screen title="Processes" subtitle="Every session and owner" actions={actions}>
      {held.slots.length > 0 ? (
        <div {...held.pointerProps}>
          <ProcessTable label="Processes" processes={held.slots} bySession />
        </div>
      ) : (
        <EmptyState icon={Activity} title="Nothing is running">
          Commands, monitors and jobs are listed here until they end.
        </EmptyState>
      )}
      {/* Below the rows, so that a port which opens moves none of them. */}
      <AllPorts />
    </Screen>
  );
}
