import { REHEARSALS_TOPIC } from '@shared/api/rehearsals';
import type { ApprovalScope, Card } from '@shared/approval';
import { describeCard } from '@shared/display/card-kinds';
import { hasHiddenCharacters } from '@shared/display/hidden-characters';
import { formatCount } from '@shared/display/quantities';
import { type ReactElement, type ReactNode, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { useQuery } from '../../stores/query';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Callout } from '../../ui/callout';
import { HostText } from '../hosts/host-text';
import { CardRehearsal } from '../rehearsal/card-rehearsal';
import { RehearseButton } from '../rehearsal/rehearse-button';
import { CardActions } from './card-actions';
import { CardNotes } from './card-notes';
import { CardReach } from './card-reach';
import styles from './inbox.module.css';
import { RememberRule } from './remember-rule';
import { describeRemembered, withTrees } from './wording';

/** Past this, a command may run on below its box, so the card says how long it is. */
const LONG_COMMAND = { lines: 5, characters: 200 };
/** A longer one goes last, so that an agent's words cannot push what would open out of sight. */
const SHORT_JUSTIFICATION_CHARS = 120;

interface OpenCardProps {
  host: string;
  card: Card;
  /** Its index in the inbox. */
  place: number;
  heading(card: Card): ReactNode;
  /** Hears what the answer was, in a word or two. */
  onAnswer(answer: string): void;
  onKeyboardAnswer(): void;
}

function Justification({ text }: { text: string | undefined }): ReactElement | null {
  if (!text) return null;
  return (
    <p className={styles.justification}>
      <span className="muted">The agent says:</span> “<AgentText text={text} />”
    </p>
  );
}

export function OpenCard(props: OpenCardProps): ReactElement {
  const { host, card, place, heading, onAnswer, onKeyboardAnswer } = props;
  const [trees, setTrees] = useState<Record<string, string>>({});
  const [editedRules, setEditedRules] = useState<string>();
  const { id, command, justification, reason } = card;
  const rehearsal = useQuery(host, 'rehearsals.get', { id }, { topic: REHEARSALS_TOPIC }).data;
  const widened = Object.keys(trees).length > 0;
  const lines = command.split('\n').length;
  const isWordy = (justification?.length ?? 0) > SHORT_JUSTIFICATION_CHARS;

  async function send(answer: string, sending: Promise<unknown>): Promise<boolean> {
    onAnswer(answer);
    const focused = document.activeElement;
    const inbox = focused?.closest('aside');
    const sent = await attempt(sending);
    if (!sent) onAnswer('Closed');
    // The button is about to go, and the keyboard would be left nowhere.
    else if ([focused, document.body].includes(document.activeElement)) inbox?.focus();
    return sent;
  }

  function allow(scope: ApprovalScope): Promise<boolean> {
    const patterns = editedRules
      ?.split('\n')
      .map((rule) => rule.trim())
      .filter(Boolean);
    return send(
      scope === 'once' ? 'Allowed once' : `Allowed for the ${scope}`,
      call(host, 'approvals.approve', {
        id,
        scope,
        patterns: scope === 'once' ? undefined : patterns,
        trees: widened ? trees : undefined,
      }),
    );
  }

  return (
    <>
      {heading(withTrees(card, trees))}
      <div className={styles.body}>
        <CodeBlock label="Command" text={command} className={styles.command} />
        {(lines > LONG_COMMAND.lines || command.length > LONG_COMMAND.characters) && (
          <p className={styles.aside}>
            {formatCount(lines, 'line')}, {formatCount(command.length, 'character')} in all
          </p>
        )}
        {hasHiddenCharacters(command) && (
          <Callout tone="danger">It holds hidden characters, shown in boxes.</Callout>
        )}
        {reason && (
          <p className={styles.reason}>
            <span className="muted">Why it asks:</span> <HostText host={host} text={reason} />
          </p>
        )}
        {!isWordy && <Justification text={justification} />}
        <CardReach host={host} card={card} trees={trees} onChooseTrees={setTrees}>
          <RememberRule
            host={host}
            remember={card.remember}
            summary={describeRemembered(card, widened)}
            edited={editedRules}
            onEdit={setEditedRules}
          />
        </CardReach>
        <CardNotes host={host} card={card} trees={trees} />
        {isWordy && <Justification text={justification} />}
      </div>
      <CardActions
        host={host}
        card={card}
        place={place}
        onAllow={allow}
        onDeny={(note) => send('Denied', call(host, 'approvals.deny', { id, note }))}
        onKeyboardAnswer={onKeyboardAnswer}
      >
        {!describeCard(card).noRehearsal && (
          <RehearseButton host={host} cardId={id} state={rehearsal} />
        )}
      </CardActions>
      <CardRehearsal host={host} state={rehearsal} />
    </>
  );
}
