import { CHANGES_TOPIC } from '@shared/api/changes';
import { formatMoment } from '@shared/display/quantities';
import { FileSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { openDialog } from '../../stores/dialogs';
import { useQuery } from '../../stores/query';
import { CommandLine } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/screen';
import { type Column, Table } from '../../ui/table';
import styles from './changes.module.css';
import { DoubtBadge, PathText } from './file-line';

const LIMIT = 200;
const COLUMNS: Column[] = [
  { name: 'When', width: 150 },
  { name: 'Session', width: '15%' },
  { name: 'Change', width: 80 },
  { name: 'File' },
  { name: 'By' },
  { name: 'Undo', width: 70, unlabelled: true },
];

interface PathHistoryProps {
  host: string;
  /** Empty for every file. */
  path: string;
  nameOf(sessionId: string): string;
}

/** Who changed a file, or anything in a folder, newest first. */
export function PathHistory({ host, path, nameOf }: PathHistoryProps): ReactElement {
  const request = { path: path || '.', limit: LIMIT };
  const { data, error } = useQuery(host, 'changes.of_path', request, { topic: CHANGES_TOPIC });
  if (data?.length === 0) {
    return (
      <EmptyState icon={FileSearch} title="No recorded change">
        Give a full path, or one from the top of its workspace.
      </EmptyState>
    );
  }
  return (
    <div className={styles.page}>
      {error && <Callout tone="danger">{error.message}</Callout>}
      <Table label="Changes of the path" columns={COLUMNS}>
        {data?.map(({ action, kind, path: changed, doubt }, index) => (
          <tr key={index}>
            <td>{formatMoment(action.at)}</td>
            <td>{nameOf(action.session_id)}</td>
            <td>{kind}</td>
            <td data-wrap>
              <PathText path={changed} /> <DoubtBadge doubt={doubt} />
            </td>
            <td>
              <CommandLine command={action.title} />
            </td>
            <td>
              <Button
                variant="link"
                onClick={() => openDialog({ type: 'undo', host, id: action.id, paths: [changed] })}
              >
                Undo…
              </Button>
            </td>
          </tr>
        ))}
      </Table>
      {data?.length === LIMIT && <p className="muted">These are the latest {LIMIT}.</p>}
    </div>
  );
}
