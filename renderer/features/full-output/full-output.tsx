import type { ReactElement } from 'react';
import { useHosts } from '../../stores/hosts';
import { closeFullOutput, type FullOutputRef, useNavigation } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { AgentText, CommandLine } from '../../ui/agent-text';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import styles from './full-output.module.css';
import { OutputViewer } from './output-viewer';

function FullOutputDialog({ host, executionId, offset, match }: FullOutputRef): ReactElement {
  const state = useHosts(({ states }) => states.get(host)?.live.get(executionId)?.state);
  const input = { execution_id: executionId };
  const { data, error } = useQuery(host, 'executions.get', input, { version: state });
  const title = (
    <span className={styles.title}>
      Full output {data && <CommandLine command={data.execution.command} />}
    </span>
  );
  return (
    <Dialog title={title} size="full" onClose={closeFullOutput}>
      {data && (
        <OutputViewer
          host={host}
          execution={data.execution}
          start={offset === undefined ? undefined : { offset }}
          firstFind={offset === undefined || !match ? undefined : { text: match, at: offset }}
        />
      )}
      {error && !data && (
        <div className={styles.notes}>
          <Callout tone="danger" role="alert">
            <AgentText text={error.message} />
          </Callout>
        </div>
      )}
    </Dialog>
  );
}

export function FullOutput(): ReactElement | null {
  const shown = useNavigation((navigation) => navigation.fullOutput);
  return shown ? <FullOutputDialog key={JSON.stringify(shown)} {...shown} /> : null;
}
