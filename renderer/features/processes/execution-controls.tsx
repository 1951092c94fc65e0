import type { Execution } from '@shared/execution';
import type { ReactElement } from 'react';
import { interruptExecution, stopExecution } from '../../stores/controls';
import { useIsConnected } from '../../stores/hosts';
import { openTerminal } from '../../stores/navigation';
import { Button } from '../../ui/button';

interface ExecutionControlsProps {
  host: string;
  execution: Execution;
}

export function ExecutionControls({ host, execution }: ExecutionControlsProps): ReactElement {
  const { execution_id: executionId, state, tty, started_at, kind } = execution;
  const offline = !useIsConnected(host);
  const target = { host, executionId };
  return (
    <>
      {tty && started_at !== undefined && (
        <Button variant="link" disabled={offline} onClick={() => openTerminal(target)}>
          Terminal
        </Button>
      )}
      {state === 'running' && kind !== 'live_eval' && (
        <Button variant="link" disabled={offline} onClick={() => interruptExecution(target)}>
          Interrupt
        </Button>
      )}
      {state !== 'finished' && (
        <Button
          variant="link"
          disabled={offline || state === 'stopping'}
          onClick={() => stopExecution(target)}
        >
          {state === 'stopping' ? 'Stopping' : 'Stop'}
        </Button>
      )}
    </>
  );
}
