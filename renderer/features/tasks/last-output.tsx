import type { Execution } from '@shared/execution';
import { hintMarks } from '@shared/transcript/marks';
import type { ReactElement } from 'react';
import { useWithProgress } from '../../stores/progress';
import { useQuery } from '../../stores/query';
import { Callout } from '../../ui/callout';
import { HostText } from '../hosts/host-text';
import { OutputTail } from '../transcript/output-tail';
import styles from './tasks.module.css';

/** What a task's latest run printed, and what the sandbox kept it from. */
export function LastOutput({
  host,
  execution: recorded,
}: {
  host: string;
  execution: Execution;
}): ReactElement {
  const execution = useWithProgress(host, recorded);
  const { execution_id, output_bytes, state } = execution;
  const preview = useQuery(
    host,
    'output.preview',
    { execution_id },
    { version: `${state} ${output_bytes}` },
  );
  return (
    <section className={styles.lastOutput} aria-label="Output of the last run">
      {hintMarks(execution).map(({ detail }) => (
        <Callout key={detail} tone="warning">
          <HostText host={host} text={detail} />
        </Callout>
      ))}
      <OutputTail execution={execution} preview={preview} />
    </section>
  );
}
