import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { attempt } from '../../stores/api';
import { useIsConnected } from '../../stores/hosts';
import { showToast } from '../../stores/toasts';
import type { ButtonProps } from '../../ui/button';
import { describeChord, isChord } from '../../ui/keys';
import { oncePerPress } from '../../ui/once-per-press';
import { SHORTCUTS, useShortcut } from '../shortcuts/shortcuts';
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
export function requireChord(event: KeyboardEvent<HTMLButtonElement>): void {
  if (event.key !== 'Enter' && event.key !== ' ') return;
  event.preventDefault();
  if (event.repeat || isChord(event, SHORTCUTS.allow.chord)) return;
  if (isChord(event, PRESS_CHORD)) event.currentTarget.click();
  else showToast('info', `To approve with the keyboard, press ${describeChord(PRESS_CHORD)}.`);
}

/** Resolves to whether the answer arrived. */
export type Send = () => Promise<boolean>;

/** What the inbox tells the card or item that it shows. */
export interface SlotControls {
  /** Its index in the inbox. */
  place: number;
  /** Whether it is the one that the keyboard's chords answer. */
  isOpen: boolean;
  /** Hears what the answer was, in a word or two. */
  onAnswer(answer: string): void;
  onKeyboardAnswer(): void;
}

export interface Answering {
  connected: boolean;
  /** Sends once, with no guard against a stray press: for what the operator has written. */
  submit(send: Send): void;
  /** For a button, which takes no press just after it has appeared or moved. */
  buttonProps(send: Send): ButtonProps;
}

/** Makes a call that answers the slot, and says whether it arrived. */
export async function sendAnswer(
  slot: SlotControls,
  answer: string,
  sending: Promise<unknown>,
): Promise<boolean> {
  slot.onAnswer(answer);
  const focused = document.activeElement;
  const inbox = focused?.closest('aside');
  const sent = await attempt(sending);
  if (!sent) slot.onAnswer('Closed');
  // The button is about to go, and the keyboard would be left nowhere.
  else if ([focused, document.body].includes(document.activeElement)) inbox?.focus();
  return sent;
}

/** `chords` are what the two answering chords send. Leave them out while the operator writes. */
export function useAnswering(
  host: string,
  slot: SlotControls,
  chords: { allow?: Send; deny?: Send },
): Answering {
  const connected = useIsConnected(host);
  const ready = useIsArmed(slot.place) && connected;
  const answered = useRef(false);

  async function submit(send: Send): Promise<void> {
    if (answered.current) return;
    answered.current = true;
    answered.current = await send();
  }

  function submitIfArmed(send: Send, byKeyboard: boolean): void {
    if (!ready) return;
    if (byKeyboard) slot.onKeyboardAnswer();
    void submit(send);
  }

  function submitByChord(send: Send | undefined): void {
    // A dialog means that the operator's mind is elsewhere.
    if (!send || !slot.isOpen || document.querySelector('[role=dialog]')) return;
    // From anywhere else, the card may be unread or out of sight, so the chord only goes to it.
    if (isOpenCardFocused()) submitIfArmed(send, true);
    else focusOpenCard();
  }

  useShortcut(SHORTCUTS.allow, () => submitByChord(chords.allow));
  useShortcut(SHORTCUTS.deny, () => submitByChord(chords.deny));

  return {
    connected,
    submit: (send) => void submit(send),
    buttonProps: (send) => ({
      'aria-disabled': !ready,
      disabled: !connected,
      onClick: oncePerPress(({ detail: clicks }) => submitIfArmed(send, clicks === 0)),
    }),
  };
}
