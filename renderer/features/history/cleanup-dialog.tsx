import type { HistoryFilter } from '@shared/api/history';
import type { CleanupReport } from '@shared/api/storage';
import { describeCleanup, removesNothing } from '@shared/display/cleanup';
import { DAY_MS, formatBytes, formatCount } from '@shared/display/quantities';
import { type ReactElement, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { onHost } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { showToast } from '../../stores/toasts';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import { Field, Select } from '../../ui/fields';
import { Table } from '../../ui/table';

const AGES_IN_DAYS = [90, 30, 7, 1, 0];
const DEFAULT_AGE_DAYS = 30;
const COLUMNS = [
  { name: 'Session' },
  { name: 'Executions', width: 100 },
  { name: 'Size', width: 90 },
];

function DryRun({ plan }: { plan: CleanupReport }): ReactElement {
  if (removesNothing(plan))
    return <Callout role="status">Nothing that old has output to remove.</Callout>;
  return (
    <>
      <Callout tone="warning" title="Dry run" role="status">
        This would remove {describeCleanup(plan)}, for good. Commands, endings and decisions stay.
      </Callout>
      <Table label="Output to remove" columns={COLUMNS}>
        {plan.sessions.map(({ session_id, name, executions, bytes }) => (
          <tr key={session_id}>
            <td>
              <AgentText text={name} /> <span className="muted">{session_id}</span>
            </td>
            <td>{executions.toLocaleString('en-US')}</td>
            <td>{formatBytes(bytes)}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}

interface CleanupDialogProps {
  host: string;
  filter: HistoryFilter;
  onClose(): void;
}

/** Removes exactly what its dry run shows, which is within the screen's filters. */
export function CleanupDialog({ host, filter, onClose }: CleanupDialogProps): ReactElement {
  const [openedAt] = useState(Date.now);
  const [days, setDays] = useState(DEFAULT_AGE_DAYS);
  const [isRemoving, setRemoving] = useState(false);
  const selection = { ...filter, finished_before: openedAt - days * DAY_MS };
  const usage = useQuery(host, 'storage.usage', {}).data;
  const { data: plan, error } = useQuery(host, 'storage.cleanup', { ...selection, dry_run: true });

  async function remove(): Promise<void> {
    const removed = await call(host, 'storage.cleanup', { ...selection, dry_run: false });
    showToast('success', `Removed ${describeCleanup(removed)}`);
    onClose();
  }

  function confirm(): void {
    setRemoving(true);
    void attempt(remove()).then(() => setRemoving(false));
  }

  const footer = (
    <>
      <Button onClick={onClose}>{isRemoving ? 'Close' : 'Cancel'}</Button>
      <Button
        variant="danger"
        disabled={!plan || removesNothing(plan) || isRemoving}
        onClick={confirm}
      >
        {isRemoving ? 'Removing…' : `Remove ${formatBytes(plan?.bytes ?? 0)}`}
      </Button>
    </>
  );
  const retention = usage?.retention_days
    ? `Output is also removed by itself after ${formatCount(usage.retention_days, 'day')}.`
    : 'Nothing is removed by itself, unless you set retention_days in config.yml.';
  return (
    <Dialog title={`Clean up output${onHost(host)}`} footer={footer} onClose={onClose}>
      <div className="stack">
        {usage && (
          <p>
            Output takes {formatBytes(usage.output_bytes)} of its quota of{' '}
            {formatBytes(usage.quota_bytes)}, and the database {formatBytes(usage.database_bytes)}.
            The disk has {formatBytes(usage.free_bytes)} free.
          </p>
        )}
        {Object.values(filter).some(Boolean) && (
          <p>Only what matches the filters of History is removed.</p>
        )}
        <Field label="Remove the output of executions that finished" hint={retention}>
          <Select
            value={days}
            disabled={isRemoving}
            onChange={(event) => setDays(Number(event.target.value))}
          >
            {AGES_IN_DAYS.map((age) => (
              <option key={age} value={age}>
                {age === 0 ? 'At any time' : `More than ${formatCount(age, 'day')} ago`}
              </option>
            ))}
          </Select>
        </Field>
        {plan && <DryRun plan={plan} />}
        {!plan && !error && <p className="muted">Counting…</p>}
        {error && (
          <Callout tone="danger" role="alert">
            <AgentText text={error.message} />
          </Callout>
        )}
      </div>
    </Dialog>
  );
}
