import type { Card } from '@shared/approval';
import { describeCard } from '@shared/display/card-kinds';
import { ShieldOff } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useIsConnected } from '../../stores/hosts';
import { showResult } from '../../stores/show-result';
import { Age } from '../../ui/age';
import { CommandLine } from '../../ui/agent-text';
import { oncePerPress } from '../../ui/once-per-press';
import { SessionName } from '../hosts/session-name';
import styles from './inbox.module.css';
import { cardElementId, goToCard } from './inbox-store';
import { OpenCard } from './open-card';
import type { Slot } from './slots';

interface CardSlotProps {
  slot: Slot;
  open: boolean;
  place: number;
  othersWait: boolean;
  /** The operator wants the next card to move up, although the pointer is over the inbox. */
  onMoveUp(): void;
  onKeyboardAnswer(): void;
}

export function CardSlot(props: CardSlotProps): ReactElement {
  const { slot, open, place, othersWait, onMoveUp, onKeyboardAnswer } = props;
  const { key, host, item: card, closed } = slot;
  const element = useRef<HTMLLIElement>(null);
  const height = useRef(0);
  const [answer, setAnswer] = useState('Closed');
  useEffect(() => {
    const item = element.current;
    if (!item || closed) return undefined;
    const observer = new ResizeObserver(() => {
      height.current = item.getBoundingClientRect().height;
    });
    observer.observe(item);
    return () => observer.disconnect();
  }, [closed]);

  if (closed) {
    return (
      <li style={{ height: height.current }}>
        <button type="button" className={styles.closed} onClick={oncePerPress(onMoveUp)}>
          <strong>{answer}</strong>
          <CommandLine command={card.command} />
          {othersWait && <span className={styles.aside}>Click for the next card</span>}
        </button>
      </li>
    );
  }
  return (
    <li ref={element}>
      <article
        id={cardElementId(key)}
        className={styles.card}
        aria-label={describeCard(card).question}
        data-tone={card.confined ? 'warning' : 'danger'}
        data-open={open}
        tabIndex={-1}
      >
        {open ? (
          <OpenCard
            host={host}
            card={card}
            place={place}
            heading={(shown) => <Heading host={host} card={shown} linked />}
            onAnswer={setAnswer}
            onKeyboardAnswer={onKeyboardAnswer}
          />
        ) : (
          <button
            type="button"
            className={styles.summary}
            aria-expanded={false}
            onClick={() => goToCard(key)}
          >
            <Heading host={host} card={card} />
            <CommandLine command={card.command} />
          </button>
        )}
      </article>
    </li>
  );
}

interface HeadingProps {
  host: string;
  card: Card;
  /** The session's name leads to the command's row, and so to what the agent did before it. */
  linked?: boolean;
}

function Heading({ host, card, linked }: HeadingProps): ReactElement {
  const connected = useIsConnected(host);
  const name = <SessionName host={host} sessionId={card.session_id} />;
  return (
    <span className={styles.heading}>
      <strong className={styles.question}>
        {!card.confined && <ShieldOff aria-hidden />}
        {describeCard(card).question}
      </strong>
      <span className="muted">
        {linked ? (
          <button
            type="button"
            className={styles.asker}
            title="Show it in the transcript"
            onClick={() => void showResult({ host, executionId: card.execution_id })}
          >
            {name}
          </button>
        ) : (
          name
        )}{' '}
        ·&nbsp;{card.owner}&nbsp;·{' '}
        <span className={styles.age}>
          <Age since={card.created_at} /> ago
        </span>
        {!connected && ' · out of reach'}
      </span>
    </span>
  );
}
