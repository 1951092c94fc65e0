import type { Execution } from '@shared/execution';
import { Hand, type LucideIcon, SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { interruptExecution, stopExecution } from '../../stores/controls';
import { useIsConnected } from '../../stores/hosts';
import { openTerminal } from '../../stores/terminals';
import { Button, IconButton } from '../../ui/button';
import { oncePerPress } from '../../ui/once-per-press';

interface ExecutionControlsProps {
  host: string;
  execution: Execution;
  /** All but Stop become icons, to fit a table. */
  compact?: boolean;
}

export function ExecutionControls(props: ExecutionControlsProps): ReactElement {
  const { host, execution, compact } = props;
  const { execution_id: executionId, state, tty, started_at, kind } = execution;
  const offline = !useIsConnected(host);
  const target = { host, executionId };

  function control(label: string, icon: LucideIcon, act: () => void): ReactElement {
    const onClick = oncePerPress(act);
    return compact ? (
      <IconButton icon={icon} label={label} disabled={offline} onClick={onClick} />
    ) : (
      <Button variant="link" disabled={offline} onClick={onClick}>
        {label}
      </Button>
    );
  }

  const canInterrupt = state === 'running' && kind !== 'live_eval';
  return (
    <>
      {tty &&
        started_at !== undefined &&
        control('Terminal', SquareTerminal, () => openTerminal(target))}
      {canInterrupt && control('Interrupt', Hand, () => interruptExecution(target))}
      {state !== 'finished' && (
        <Button
          variant="link"
          disabled={offline || state === 'stopping'}
          onClick={oncePerPress(() => stopExecution(target))}
        >
          {state === 'stopping' ? 'Stopping' : 'Stop'}
        </Button>
      )}
    </>
  );
}
