import { RULES_TOPIC } from '@shared/api/permissions';
import { describeGrants, type Explanation } from '@shared/rule';
import type { Session } from '@shared/session';
import { titleOfSession } from '@shared/session';
import { type ReactElement, useState } from 'react';
import { useQuery } from '../../stores/query';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Select, TextInput } from '../../ui/fields';
import { HostText } from '../hosts/host-text';
import styles from './permissions.module.css';
import { ACTIONS } from './wording';

function titleOf({ verdict, confined }: Explanation): string {
  if (verdict === 'deny') return 'It would be denied';
  if (verdict === 'ask') return 'It would raise a card';
  return confined ? 'It would run, confined' : 'It would run with no sandbox';
}

function Outcome({
  host,
  session,
  command,
}: {
  host: string;
  session: Session;
  command: string;
}): ReactElement | null {
  const { data, error } = useQuery(
    host,
    'rules.explain',
    { command, session_id: session.id },
    { topic: RULES_TOPIC, version: `${session.mode} ${session.tier} ${session.tier_pinned}` },
  );
  if (error) return <Callout tone="danger">{error.message}</Callout>;
  if (!data) return null;
  const grants = data.verdict === 'allow' ? describeGrants(data.grants) : [];
  return (
    <>
      <Callout tone={ACTIONS[data.verdict].tone} title={titleOf(data)}>
        <HostText
          host={host}
          text={[data.reason, ...grants.map((grant) => `It may ${grant}.`)].join(' ')}
        />
      </Callout>
      <ul className={styles.parts} aria-label="Its simple commands">
        {data.commands.map(({ command: text, read_only, rule }, index) => (
          <li key={index} className="cluster">
            <code>
              <AgentText text={text} />
            </code>
            {rule && (
              <Badge tone={ACTIONS[rule.action].tone}>
                {ACTIONS[rule.action].label}: {rule.pattern}
              </Badge>
            )}
            {read_only && <Badge>read-only</Badge>}
          </li>
        ))}
      </ul>
    </>
  );
}

/** Judges a command as a session would, without running it. */
export function CommandTrial({
  host,
  sessions,
}: {
  host: string;
  sessions: readonly Session[];
}): ReactElement {
  const [text, setText] = useState('');
  const [command, setCommand] = useState('');
  const [chosenId, setChosenId] = useState<string>();
  const session = sessions.find(({ id }) => id === chosenId) ?? sessions[0];
  return (
    <section className={styles.section}>
      <h2>
        Try a command <span className="muted">See how it would be judged. Nothing runs.</span>
      </h2>
      <form
        className={styles.trial}
        onSubmit={(event) => {
          event.preventDefault();
          setCommand(text.trim());
        }}
      >
        <TextInput
          code
          aria-label="Command to try"
          placeholder="npm test && git push"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Select
          aria-label="Session to judge it in"
          value={session?.id}
          onChange={(event) => setChosenId(event.target.value)}
        >
          {sessions.map(({ id, mode, ...names }) => (
            <option key={id} value={id}>
              {titleOfSession(names)} ({mode})
            </option>
          ))}
        </Select>
        <Button type="submit">Explain</Button>
      </form>
      <div className={styles.section} role="status">
        {session && command && <Outcome host={host} session={session} command={command} />}
      </div>
    </section>
  );
}
