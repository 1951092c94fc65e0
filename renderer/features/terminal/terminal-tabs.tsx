import type { ReactElement } from 'react';
import type { ExecutionRef } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { openTerminal, useTerminals } from '../../stores/terminals';
import { CommandLine } from '../../ui/agent-text';
import styles from './terminal.module.css';

/** Draws nothing until a second terminal is open. */
export function TerminalTabs(): ReactElement | null {
  const { open, shown } = useTerminals();
  if (open.length < 2) return null;
  return (
    <nav className={styles.tabs} aria-label="Open terminals">
      {open.map((terminal) => (
        <Tab
          key={`${terminal.host} ${terminal.executionId}`}
          terminal={terminal}
          isShown={terminal === shown}
        />
      ))}
    </nav>
  );
}

function Tab({ terminal, isShown }: { terminal: ExecutionRef; isShown: boolean }): ReactElement {
  const { host, executionId } = terminal;
  const { data } = useQuery(host, 'executions.get', { execution_id: executionId });
  return (
    <button
      type="button"
      aria-current={isShown || undefined}
      onClick={() => openTerminal(terminal)}
    >
      <CommandLine command={data?.execution.command ?? executionId} />
    </button>
  );
}
