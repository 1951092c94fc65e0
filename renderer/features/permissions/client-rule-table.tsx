import type { CommandRule } from '@shared/rule';
import type { ReactElement } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { type Column, Table } from '../../ui/table';
import styles from './permissions.module.css';
import { ACTIONS } from './wording';

const COLUMNS: readonly Column[] = [
  { name: 'Action', width: 76 },
  { name: 'Rule' },
  { name: 'Client and source', width: 346 },
];

/** The user's own rules in the attached clients. They are changed there, so none has Revoke. */
export function ClientRuleTable({
  host,
  rules,
}: {
  host: string;
  rules: readonly CommandRule[];
}): ReactElement {
  const shorten = useShortPath(host);
  return (
    <Table label="The clients' own rules" columns={COLUMNS}>
      {rules.map(({ id, action, pattern, client = '', origin = '' }) => (
        <tr key={id} className={styles.row}>
          <td>
            {action === 'allow' ? (
              <Badge>Except</Badge>
            ) : (
              <Badge tone={ACTIONS[action].tone}>{ACTIONS[action].label}</Badge>
            )}
          </td>
          <td data-wrap>
            <span className={styles.patterns}>
              <code>
                <AgentText text={pattern} />
              </code>
            </span>
          </td>
          <td data-wrap>
            <AgentText text={client} />
            <p className={styles.aside}>
              <AgentText text={shorten(origin)} />
            </p>
          </td>
        </tr>
      ))}
    </Table>
  );
}
