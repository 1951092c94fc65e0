import type { Execution } from '@shared/execution';
import { statusOf } from '@shared/transcript/status';
import type { ReactElement } from 'react';
import type { ExecutionRef } from '../../stores/navigation';
import { showResult } from '../../stores/show-result';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import styles from './row.module.css';

export function ShowResult(execution: ExecutionRef): ReactElement {
  return (
    <Button variant="link" onClick={() => void showResult(execution)}>
      Show result
    </Button>
  );
}

interface BreadcrumbProps {
  host: string;
  execution: Execution;
  text: string;
}

export function Breadcrumb({ host, execution, text }: BreadcrumbProps): ReactElement {
  const failed = statusOf(execution).tone === 'failure';
  return (
    <p className={styles.breadcrumb}>
      <span aria-hidden className={styles.dot} data-tone={failed ? 'danger' : 'neutral'} />
      <span>
        <AgentText text={text} /> <ShowResult host={host} executionId={execution.execution_id} />
      </span>
    </p>
  );
}
