import { formatMoment } from '@shared/display/quantities';
import { describeGrants, patternsOf, type Rule, SOURCE_LABELS } from '@shared/rule';
import { type MouseEvent, type ReactElement, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { useSessionName, useShortPath } from '../../stores/hosts';
import { Age } from '../../ui/age';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { FormDialog } from '../../ui/dialog';
import { type Column, Table } from '../../ui/table';
import styles from './permissions.module.css';
import { ACTIONS } from './wording';

const COLUMNS: readonly Column[] = [
  { name: 'Action', width: 76 },
  { name: 'Commands' },
  { name: 'Scope and source', width: 176 },
  { name: 'Last used', width: 84 },
  { name: 'Revoke', width: 86, unlabelled: true },
];
const MAX_SHOWN_CHARS = 1000;

interface RuleProps {
  host: string;
  rule: Rule;
}

function Commands({ host, rule }: RuleProps): ReactElement {
  const shorten = useShortPath(host);
  let effect: string | undefined;
  if (rule.action === 'bypass') effect = `Runs with no sandbox, in ${shorten(rule.cwd)}`;
  if (rule.action === 'grant') {
    const paths = rule.grants.paths.map((grant) => ({ ...grant, path: shorten(grant.path) }));
    effect = `May ${describeGrants({ ...rule.grants, paths }).join('; ')}`;
  }
  return (
    <>
      {rule.action === 'grant' && rule.name && <strong>{rule.name}</strong>}
      <span className={styles.patterns}>
        {patternsOf(rule).map((text, index) => (
          <code key={index}>
            <AgentText
              text={text.length > MAX_SHOWN_CHARS ? `${text.slice(0, MAX_SHOWN_CHARS)}…` : text}
            />
          </code>
        ))}
      </span>
      {effect && (
        <p className={styles.aside}>
          <AgentText text={effect} />
        </p>
      )}
    </>
  );
}

function Scope({ host, rule }: RuleProps): ReactElement {
  const sessionName = useSessionName(host, rule.session_id ?? '');
  const shorten = useShortPath(host);
  if (rule.session_id) return <AgentText text={`Session ${sessionName}`} />;
  return <AgentText text={rule.workspace ? shorten(rule.workspace) : 'Everywhere'} />;
}

function Revoke({ host, rule }: RuleProps): ReactElement {
  const [isConfirming, setConfirming] = useState(false);
  const name = (rule.action === 'grant' && rule.name) || patternsOf(rule).join(', ').slice(0, 100);
  const isInFile = rule.source === 'config' || rule.source === 'policy_file';
  const restricts = rule.action === 'deny' || rule.action === 'ask';
  const revoke = (): Promise<boolean> =>
    attempt(call(host, 'rules.remove', { id: rule.id }), 'Revoked');

  function onClick(event: MouseEvent): void {
    // The second click of a double click would land on the next row's button.
    if (event.detail > 1) return;
    if (isInFile || restricts) setConfirming(true);
    else void revoke();
  }

  return (
    <>
      <Button aria-label={`Revoke ${name}`} onClick={onClick}>
        Revoke
      </Button>
      {isConfirming && (
        <FormDialog
          danger
          title={`Revoke this ${rule.action} rule?`}
          submitLabel="Revoke"
          onSubmit={revoke}
          onClose={() => setConfirming(false)}
        >
          <div>
            <Commands host={host} rule={rule} />
          </div>
          {restricts && (
            <p>Matching commands, those that are waiting included, may then run with no card.</p>
          )}
          {isInFile && (
            <p>Its entry is deleted from the file that holds it ({SOURCE_LABELS[rule.source]}).</p>
          )}
        </FormDialog>
      )}
    </>
  );
}

export function RuleTable({
  host,
  label,
  rules,
}: {
  host: string;
  label: string;
  rules: readonly Rule[];
}): ReactElement {
  return (
    <Table label={label} columns={COLUMNS}>
      {rules.map((rule) => (
        <tr key={rule.id} className={styles.row}>
          <td>
            <Badge tone={ACTIONS[rule.action].tone}>{ACTIONS[rule.action].label}</Badge>
          </td>
          <td data-wrap>
            <Commands host={host} rule={rule} />
          </td>
          <td data-wrap>
            <Scope host={host} rule={rule} />
            <p className={styles.aside}>{SOURCE_LABELS[rule.source]}</p>
          </td>
          <td className="muted">
            {rule.last_used_at === undefined ? (
              'never'
            ) : (
              <span title={formatMoment(rule.last_used_at)}>
                <Age key={rule.last_used_at} since={rule.last_used_at} /> ago
              </span>
            )}
          </td>
          <td>
            <Revoke host={host} rule={rule} />
          </td>
        </tr>
      ))}
    </Table>
  );
}
