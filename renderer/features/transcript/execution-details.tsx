import { formatBytes, formatCount } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { evidenceMarks, hintMarks, type Mark, sandboxMark } from '@shared/transcript/marks';
import { diagnosticHeading } from '@shared/transcript/status';
import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { copyText } from '../../stores/api';
import { openFullOutput } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Button, IconButton } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { HostText } from '../hosts/host-text';
import { ShowCard } from '../inbox/show-card';
import { HostCardOffer } from '../network/host-cards';
import { ExecutionControls } from '../processes/execution-controls';
import styles from './details.module.css';
import { ExecutionFacts } from './execution-facts';
import { ExecutionHistory } from './execution-history';
import { OutputTail } from './output-tail';

interface ExecutionDetailsProps {
  host: string;
  execution: Execution;
  /** Evidence, in place of a row that is gone: it offers no control. */
  readOnly?: boolean;
}

function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function ExecutionDetails({
  host,
  execution,
  readOnly,
}: ExecutionDetailsProps): ReactElement {
  const { execution_id, output_bytes, output_lines, output_removed, state, diagnostic } = execution;
  const preview = useQuery(
    host,
    'output.preview',
    { execution_id },
    { version: `${state} ${output_bytes} ${output_removed}` },
  );
  // A preview that lags behind growing output says nothing about what is retained.
  const marks: (Mark | undefined)[] =
    state === 'finished' && preview.isCurrent && preview.data
      ? evidenceMarks(execution, preview.data)
      : [sandboxMark(execution)];
  const warnings = [...marks, ...hintMarks(execution)].filter((mark) => mark !== undefined);
  const failedToStart = execution.ending === 'launch_failed';

  return (
    <div className={styles.details}>
      <OutputTail execution={execution} preview={preview} />
      {(diagnostic || warnings.length > 0) && (
        <div className={styles.section}>
          {diagnostic && (
            <Callout
              tone={failedToStart ? 'danger' : 'neutral'}
              title={diagnosticHeading(execution)}
            >
              <HostText host={host} text={diagnostic} />
            </Callout>
          )}
          {warnings.map(({ label, tone, detail }) => (
            <Callout key={label + detail} tone={tone} title={capitalize(label)}>
              <HostText host={host} text={detail} />
            </Callout>
          ))}
          {!readOnly && execution.hints.some(({ kind }) => kind === 'network') && (
            <HostCardOffer host={host} sessionId={execution.session_id} />
          )}
        </div>
      )}
      <div className={styles.section}>
        <ExecutionFacts host={host} execution={execution} />
        <ExecutionHistory host={host} execution={execution} />
      </div>
      <div className={styles.footer}>
        <span className={styles.counts}>
          {execution_id} · {formatCount(output_lines, 'line')} · {formatBytes(output_bytes)}
        </span>
        <span className={styles.actions}>
          {output_bytes > 0 && preview.data?.retained_bytes !== null && (
            <Button
              variant="link"
              onClick={() => openFullOutput({ host, executionId: execution_id })}
            >
              Full output
            </Button>
          )}
          {!readOnly && <ShowCard host={host} executionId={execution_id} />}
          {!readOnly && <ExecutionControls host={host} execution={execution} />}
          <IconButton
            icon={Copy}
            label="Copy command"
            onClick={() => copyText(execution.command)}
          />
        </span>
      </div>
    </div>
  );
}
