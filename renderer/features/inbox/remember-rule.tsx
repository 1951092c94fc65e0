import type { Card } from '@shared/approval';
import type { ReactElement } from 'react';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Fact } from '../../ui/facts';
import { TextArea } from '../../ui/fields';
import { HostText } from '../hosts/host-text';
import styles from './inbox.module.css';

interface RememberRuleProps {
  host: string;
  remember: Card['remember'];
  summary: string | undefined;
  /** The operator's version, one rule a line, once they have begun to edit. */
  edited: string | undefined;
  onEdit(rules: string): void;
}

/** The exact rules that "For session" and "For workspace" would store. */
export function RememberRule(props: RememberRuleProps): ReactElement {
  const { host, remember, summary, edited, onEdit } = props;
  if (!remember) return <Fact name="Remember">never: this call only</Fact>;
  const rules = remember.patterns.join('\n');
  return (
    <Fact name="Remember">
      {edited === undefined ? (
        <div className={styles.rules}>
          {remember.profile && <strong>{remember.profile}:</strong>}
          {remember.patterns.map((pattern) => (
            <code key={pattern}>
              <AgentText text={pattern} />
            </code>
          ))}
          {remember.editable && (
            <Button variant="link" aria-label="Edit the rule" onClick={() => onEdit(rules)}>
              edit
            </Button>
          )}
        </div>
      ) : (
        <TextArea
          code
          autoFocus
          className={styles.ruleEditor}
          aria-label="Rules to remember, one a line"
          value={edited}
          onChange={(event) => onEdit(event.target.value)}
        />
      )}
      {summary && (
        <p className={styles.aside}>
          <HostText host={host} text={summary} />
        </p>
      )}
    </Fact>
  );
}
