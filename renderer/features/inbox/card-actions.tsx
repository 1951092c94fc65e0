import type { ApprovalScope, Card } from '@shared/approval';
import { MAX_LABEL_CHARS } from '@shared/limits';
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react';
import { useIsConnected } from '../../stores/hosts';
import { showToast } from '../../stores/toasts';
import { Button, type ButtonProps } from '../../ui/button';
import { TextInput } from '../../ui/fields';
import { describeChord, isChord } from '../../ui/keys';
import { oncePerPress } from '../../ui/once-per-press';
import { SHORTCUTS, useShortcut } from '../shortcuts/shortcuts';
import styles from './inbox.module.css';
import { focusOpenCard, isOpenCardFocused } from './inbox-store';

/** A press on a card that has only just opened or moved was not meant for it. */
const ARMING_MS = 400;
const PRESS_CHORD = 'Mod+Enter';

function useIsArmed(place: number): boolean {
  const [armedAt, setArmedAt] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedAt(place), ARMING_MS);
    return () => clearTimeout(timer);
  }, [place]);
  return armedAt === place;
}

/** Enter or Space alone never approves: either could be meant for something else. */
function requireChord(event: KeyboardEvent<HTMLButtonElement>): void {
  if (event.key !== 'Enter' && event.key !== ' ') return;
  event.preventDefault();
  if (event.repeat || isChord(event, SHORTCUTS.allow.chord)) return;
  if (isChord(event, PRESS_CHORD)) event.currentTarget.click();
  else showToast('info', `To approve with the keyboard, press ${describeChord(PRESS_CHORD)}.`);
}

interface CardActionsProps {
  host: string;
  card: Card;
  place: number;
  onAllow(scope: ApprovalScope): Promise<boolean>;
  onDeny(note?: string): Promise<boolean>;
  onKeyboardAnswer(): void;
  /** Further buttons, at the end of the last row. */
  children?: ReactNode;
}

export function CardActions(props: CardActionsProps): ReactElement {
  const { host, card, place, onAllow, onDeny, onKeyboardAnswer, children } = props;
  const connected = useIsConnected(host);
  const ready = useIsArmed(place) && connected;
  const answered = useRef(false);
  const [note, setNote] = useState<string>();

  async function answer(send: () => Promise<boolean>): Promise<void> {
    if (answered.current) return;
    answered.current = true;
    answered.current = await send();
  }

  function answerIfArmed(send: () => Promise<boolean>, byKeyboard: boolean): void {
    if (!ready) return;
    if (byKeyboard) onKeyboardAnswer();
    void answer(send);
  }

  function answerByChord(send: () => Promise<boolean>): void {
    // Another dialog or a half-written note means that the operator's mind is elsewhere.
    if (note !== undefined || document.querySelector('[role=dialog]')) return;
    // From anywhere else, the card may be unread or out of sight, so the chord only goes to it.
    if (isOpenCardFocused()) answerIfArmed(send, true);
    else focusOpenCard();
  }
  useShortcut(SHORTCUTS.allow, () => answerByChord(() => onAllow('once')));
  useShortcut(SHORTCUTS.deny, () => answerByChord(() => onDeny()));

  function answerProps(send: () => Promise<boolean>): ButtonProps {
    return {
      'aria-disabled': !ready,
      disabled: !connected,
      onClick: oncePerPress(({ detail: clicks }) => answerIfArmed(send, clicks === 0)),
    };
  }

  function dropNote(): void {
    setNote(undefined);
    focusOpenCard();
  }

  if (note !== undefined) {
    return (
      <form
        className={styles.actions}
        onSubmit={(event) => {
          event.preventDefault();
          // A written note is meant for this card, wherever it has moved meanwhile.
          void answer(() => onDeny(note.trim() || undefined));
        }}
      >
        <TextInput
          autoFocus
          aria-label="Note to the agent"
          placeholder="Tell the agent why, or what to do instead"
          maxLength={MAX_LABEL_CHARS}
          value={note}
          onChange={(event) => setNote(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && dropNote()}
        />
        <div className="cluster">
          <Button type="submit" disabled={!connected}>
            Deny and send
          </Button>
          <Button variant="quiet" onClick={dropNote}>
            Back
          </Button>
        </div>
      </form>
    );
  }
  const lasting = card.remember?.scopes.filter((scope) => scope !== 'once') ?? [];
  return (
    <div className={styles.actions}>
      <div className="cluster">
        <Button
          variant={card.confined ? 'primary' : 'danger'}
          title={describeChord(SHORTCUTS.allow.chord)}
          onKeyDown={requireChord}
          {...answerProps(() => onAllow('once'))}
        >
          Allow once
        </Button>
        {lasting.map((scope) => (
          <Button key={scope} onKeyDown={requireChord} {...answerProps(() => onAllow(scope))}>
            For {scope}
          </Button>
        ))}
      </div>
      <div className="cluster">
        <Button title={describeChord(SHORTCUTS.deny.chord)} {...answerProps(() => onDeny())}>
          Deny
        </Button>
        <Button disabled={!connected} onClick={() => setNote('')}>
          Deny with a note…
        </Button>
        {children}
      </div>
    </div>
  );
}
