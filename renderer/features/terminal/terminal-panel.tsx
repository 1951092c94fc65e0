import { closeShownTerminal, useTerminals } from '../../stores/terminals';
import { executionPeer } from './execution-peer';
import { TerminalTabs } from './terminal-tabs';
import { TerminalView } from './terminal-view';
import '@xterm/xterm/css/xterm.css';
import { statusOf } from '@shared/transcript/status';
import { Maximize2, Minimize2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { stopExecution } from '../../stores/controls';
import { useHosts, useIsConnected } from '../../stores/hosts';
import type { ExecutionRef } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { CommandLine } from '../../ui/agent-text';
import { Button, IconButton } from '../../ui/button';
import { StatusIcon, StatusText } from '../../ui/execution-status';
import { SessionName } from '../hosts/session-name';
import styles from './terminal.module.css';
import { useDraggedHeight } from './use-dragged-height';

export function TerminalPanel(): ReactElement | null {
  const { shown, requests } = useTerminals();
  return shown ? <OpenTerminal {...shown} request={requests} /> : null;
}

function OpenTerminal({
  host,
  executionId,
  request,
}: ExecutionRef & { request: number }): ReactElement {
  const { height, isLargest, toggleLargest, handle } = useDraggedHeight();
  const connected = useIsConnected(host);
  const state = useHosts(({ states }) => states.get(host)?.live.get(executionId)?.state);
  const execution = useQuery(
    host,
    'executions.get',
    { execution_id: executionId },
    { version: state },
  ).data?.execution;

  function close(): void {
    // The button is about to go, and the keyboard would be left nowhere.
    document.querySelector('main')?.focus();
    closeShownTerminal();
  }

  return (
    <section
      className={styles.panel}
      style={{ height }}
      aria-label="Terminal"
      data-region
      tabIndex={-1}
    >
      <hr className={styles.handle} aria-label="Terminal height" {...handle} />
      <TerminalTabs />
      <div className={styles.bar}>
        {execution && (
          <>
            <StatusIcon tone={statusOf(execution).tone} />
            <CommandLine command={execution.command} />
            <span className={styles.about}>
              <SessionName host={host} sessionId={execution.session_id} /> ·{' '}
              {execution.state === 'finished' && 'ended · '}
              <StatusText execution={execution} />
            </span>
          </>
        )}
        <span className={styles.buttons}>
          {state && (
            <Button
              variant="quiet"
              disabled={!connected}
              onClick={() => stopExecution({ host, executionId })}
            >
              Stop
            </Button>
          )}
          <IconButton
            icon={isLargest ? Minimize2 : Maximize2}
            label={isLargest ? 'Shrink the terminal' : 'Enlarge the terminal'}
            onClick={toggleLargest}
          />
          <IconButton icon={X} label="Close the terminal" onClick={close} />
        </span>
      </div>
      <TerminalView
        key={`${host} ${executionId} ${request}`}
        connect={() => executionPeer({ host, executionId })}
      />
      <p className={styles.note}>
        The agent sees what is echoed here, and never what you type at a password prompt. F6 leaves.
      </p>
    </section>
  );
}
