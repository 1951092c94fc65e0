import { SearchX } from 'lucide-react';
import type { ReactElement } from 'react';
import { closeDialog } from '../../stores/dialogs';
import type { ExecutionRef } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { AgentText } from '../../ui/agent-text';
import { Dialog } from '../../ui/dialog';
import { EmptyState } from '../../ui/screen';
import { ExecutionDetails } from './execution-details';

/** What is retained of an execution whose row cannot be reached, or word that nothing is. */
export function EvidenceDialog({ host, executionId }: ExecutionRef): ReactElement {
  const { data, error } = useQuery(host, 'executions.get', { execution_id: executionId });
  return (
    <Dialog title="Read-only evidence" size="large" onClose={closeDialog}>
      {data && (
        <div className="stack">
          <p className="muted">The original row is not available. This is what was retained.</p>
          <ExecutionDetails host={host} execution={data.execution} readOnly />
        </div>
      )}
      {error && (
        <EmptyState icon={SearchX} title="The evidence is missing">
          No row or record of <AgentText text={executionId} /> could be read.{' '}
          <AgentText text={error.message} />
        </EmptyState>
      )}
    </Dialog>
  );
}
