import { summarizeEntry } from '@shared/display/inbox-entries';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useInboxEntries } from '../../stores/across-hosts';
import { usePointerLeft } from '../../ui/use-pointer-left';
import { CardSlot } from './card-slot';
import { keepDraftsOf } from './drafts';
import { EmptyInbox } from './empty-inbox';
import styles from './inbox.module.css';
import { focusOpenCard, useInbox } from './inbox-store';
import { arrangeSlots, type Slot } from './slots';

function useSlots(held: boolean): Slot[] {
  const cards = useInboxEntries();
  useEffect(() => keepDraftsOf(cards.map(({ key }) => key)), [cards]);
  const [layout, setLayout] = useState({ cards, held, slots: arrangeSlots([], cards, held) });
  if (layout.cards !== cards || layout.held !== held) {
    setLayout({ cards, held, slots: arrangeSlots(layout.slots, cards, held) });
  }
  return layout.slots;
}

/** Gives a function to call on an answer by keyboard, which then goes on to the next card. */
function useKeyboardRun(openKey: string | undefined): () => void {
  const answered = useRef<string>(undefined);
  useEffect(() => {
    if (answered.current === undefined || answered.current === openKey) return;
    answered.current = undefined;
    const hasMovedOn = !document.activeElement?.matches('body, aside');
    if (!hasMovedOn) focusOpenCard();
  }, [openKey]);
  return () => {
    answered.current = openKey;
  };
}

export function Inbox(): ReactElement {
  const [pointerInside, setPointerInside] = useState(false);
  const inbox = useRef<HTMLElement>(null);
  usePointerLeft(inbox, pointerInside, () => setPointerInside(false));
  const slots = useSlots(pointerInside);
  const chosen = useInbox((store) => store.chosen);
  const waiting = slots.filter((slot) => !slot.closed);
  const open = waiting.find((slot) => slot.key === chosen) ?? waiting[0];
  // An open card stays open even if an older one turns up. What blocks no agent gives way.
  const openKey = open?.key;
  const staysOpen = open !== undefined && summarizeEntry(open.item).blocks;
  useEffect(() => {
    if (staysOpen) useInbox.setState({ chosen: openKey });
  }, [openKey, staysOpen]);
  // Some desktops have no tray and no badges, but every one shows titles.
  useEffect(() => {
    document.title = waiting.length > 0 ? `(${waiting.length}) Watchdeck` : 'Watchdeck';
  }, [waiting.length]);
  const goOnByKeyboard = useKeyboardRun(openKey);

  function onKeyboardAnswer(): void {
    setPointerInside(false);
    goOnByKeyboard();
  }

  return (
    <aside
      ref={inbox}
      className={styles.inbox}
      aria-label="Inbox"
      data-region
      tabIndex={-1}
      onPointerMove={() => setPointerInside(true)}
    >
      <h2 className="eyebrow" aria-live="polite">
        Needs you{waiting.length > 0 && ` · ${waiting.length}`}
      </h2>
      {slots.length === 0 ? (
        <EmptyInbox />
      ) : (
        <ol className={styles.cards}>
          {slots.map((slot, place) => (
            <CardSlot
              key={slot.key}
              slot={slot}
              open={slot === open}
              place={place}
              othersWait={waiting.length > 0}
              onMoveUp={() => setPointerInside(false)}
              onKeyboardAnswer={onKeyboardAnswer}
            />
          ))}
        </ol>
      )}
    </aside>
  );
}
