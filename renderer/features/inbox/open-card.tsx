import { REHEARSALS_TOPIC } from '@shared/api/rehearsals';
import type { ApprovalScope, Card } from '@shared/approval';
import { describeCard } from '@shared/display/card-kinds';
import { hasHiddenCharacters } from '@shared/display/hidden-characters';
import { formatCount } from '@shared/display/quantities';
import type { ReactElement, ReactNode } from 'react';
import { call } from '../../stores/api';
import { useQuery } from '../../stores/query';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Callout } from '../../ui/callout';
import { Diff } from '../../ui/diff';
import { HostText } from '../hosts/host-text';
import { CardRehearsal } from '../rehearsal/card-rehearsal';
import { RehearseButton } from '../rehearsal/rehearse-button';
import { CardActions } from './card-actions';
import { CardNotes } from './card-notes';
import { CardReach } from './card-reach';
import { useDraft } from './drafts';
import styles from './inbox.module.css';
import { RememberRule } from './remember-rule';
import type { SlotControls } from './use-answering';
import { sendAnswer } from './use-answering';
import { describeRemembered, withTrees } from './wording';

/** Past this, a command may run on below its box, so the card says how long it is. */
const LONG_COMMAND = { lines: 5, characters: 200 };
/** A longer one goes last, so that an agent's words cannot push what would open out of sight. */
const SHORT_JUSTIFICATION_CHARS = 120;

interface OpenCardProps {
  host: string;
  card: Card;
  slot: SlotControls;
  heading(card: Card): ReactNode;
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
  const { host, card, slot, heading } = props;
  const [{ trees = {}, rules: editedRules }, change] = useDraft(host, card.id);
  const { id, justification, reason } = card;
  const command = describeCard(card).subject;
  const rehearsal = useQuery(host, 'rehearsals.get', { id }, { topic: REHEARSALS_TOPIC }).data;
  const widened = Object.keys(trees).length > 0;
  const lines = command.split('\n').length;
  const isWordy = (justification?.length ?? 0) > SHORT_JUSTIFICATION_CHARS;

  function allow(scope: ApprovalScope): Promise<boolean> {
    const patterns = editedRules
      ?.split('\n')
      .map((rule) => rule.trim())
      .filter(Boolean);
    return sendAnswer(
      slot,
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
      <div className={styles.fitted}>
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
          <CardReach
            host={host}
            card={card}
            trees={trees}
            onChooseTrees={(chosen) => change({ trees: chosen })}
          >
            <RememberRule
              host={host}
              remember={card.remember}
              summary={describeRemembered(card, widened)}
              edited={editedRules}
              onEdit={(rules) => change({ rules })}
            />
          </CardReach>
          {'diff' in card && card.diff && <Diff label="Diff" diff={card.diff} />}
          <CardNotes host={host} card={card} trees={trees} />
          {isWordy && <Justification text={justification} />}
        </div>
        <CardActions
          host={host}
          card={card}
          slot={slot}
          onAllow={allow}
          onDeny={(note) => sendAnswer(slot, 'Denied', call(host, 'approvals.deny', { id, note }))}
        >
          {!describeCard(card).noRehearsal && (
            <RehearseButton host={host} cardId={id} state={rehearsal} />
          )}
        </CardActions>
      </div>
      <CardRehearsal host={host} state={rehearsal} />
    </>
  );
}
