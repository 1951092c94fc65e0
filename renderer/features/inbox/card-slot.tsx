import type { Card } from '@shared/approval';
import { dangerOf } from '@shared/display/card-kinds';
import { firstLine } from '@shared/display/first-line';
import { summarizeEntry } from '@shared/display/inbox-entries';
import type { InboxItem } from '@shared/inbox';
import { isCard } from '@shared/inbox';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText, CommandLine } from '../../ui/agent-text';
import { oncePerPress } from '../../ui/once-per-press';
import type { Tone } from '../../ui/tone';
import { EntryHeading } from './entry-heading';
import styles from './inbox.module.css';
import { cardElementId, goToCard } from './inbox-store';
import { ItemActions } from './item-actions';
import { ItemBody } from './item-body';
import { OpenCard } from './open-card';
import { QuestionForm } from './question-form';
import type { Slot } from './slots';
import type { SlotControls } from './use-answering';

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
  const { key, host, item: entry, closed } = slot;
  const { heading } = summarizeEntry(entry);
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
          <Subject host={host} entry={entry} />
          {othersWait && <span className={styles.aside}>Click for the next card</span>}
        </button>
      </li>
    );
  }
  const controls = { place, isOpen: open, onAnswer: setAnswer, onKeyboardAnswer };
  // A finished turn is short, and its few links are worth having in sight.
  const isExpanded = open || entry.kind === 'finished';
  return (
    <li ref={element}>
      <article
        id={cardElementId(key)}
        className={styles.card}
        aria-label={heading}
        data-tone={toneOf(entry)}
        data-open={open}
        data-expanded={isExpanded}
        tabIndex={-1}
      >
        {isExpanded ? (
          <Expanded host={host} entry={entry} slot={controls} />
        ) : (
          <button
            type="button"
            className={styles.summary}
            aria-expanded={false}
            onClick={() => goToCard(key)}
          >
            <EntryHeading host={host} entry={entry} />
            <Subject host={host} entry={entry} />
          </button>
        )}
      </article>
    </li>
  );
}

interface EntryProps {
  host: string;
  entry: Card | InboxItem;
}

function toneOf(entry: Card | InboxItem): Tone {
  if (!isCard(entry)) return entry.kind === 'finished' ? 'neutral' : 'warning';
  return entry.confined && !dangerOf(entry) ? 'warning' : 'danger';
}

function Subject({ host, entry }: EntryProps): ReactElement {
  const shorten = useShortPath(host);
  const { subject } = summarizeEntry(entry);
  if (isCard(entry) || entry.kind === 'permission') return <CommandLine command={subject} />;
  if (entry.kind === 'protected_change') return <CommandLine command={shorten(subject)} />;
  return (
    <span className="truncate">
      <AgentText text={firstLine(subject)} />
    </span>
  );
}

function Expanded({ host, entry, slot }: EntryProps & { slot: SlotControls }): ReactElement {
  const heading = (shown: Card | InboxItem): ReactElement => (
    <EntryHeading host={host} entry={shown} linked />
  );
  if (isCard(entry)) return <OpenCard host={host} card={entry} slot={slot} heading={heading} />;
  return (
    <div className={styles.fitted}>
      {heading(entry)}
      {entry.kind === 'question' ? (
        <QuestionForm host={host} item={entry} slot={slot} />
      ) : (
        <>
          <ItemBody host={host} item={entry} />
          <ItemActions host={host} item={entry} slot={slot} />
        </>
      )}
    </div>
  );
}
