import { blockingEntriesOf } from '@shared/display/session-status';
import { create } from 'zustand';
import { useHosts } from '../../stores/hosts';
import { type SessionRef, selectSession } from '../../stores/navigation';

const OPEN_CARD = 'article[data-open=true]';

interface InboxStore {
  /** The card that the operator chose to open, as `HOST ID`. Without one, the oldest is open. */
  chosen: string | undefined;
}

export const useInbox = create<InboxStore>(() => ({ chosen: undefined }));

export function cardElementId(key: string): string {
  return `card:${key.replace(' ', ':')}`;
}

/** Opens a card and takes the keyboard to it. Only the operator's own act may call this. */
export function goToCard(key: string): void {
  useInbox.setState({ chosen: key });
  requestAnimationFrame(() => document.getElementById(cardElementId(key))?.focus());
}

/** Shows a session, and beside it what its agent waits for. The keyboard stays where it is. */
export function goToAgent({ host, sessionId }: SessionRef): void {
  selectSession({ host, sessionId });
  const replica = useHosts.getState().states.get(host);
  const [entry] = replica ? blockingEntriesOf(sessionId, replica) : [];
  if (entry) useInbox.setState({ chosen: `${host} ${entry.id}` });
}

export function goToTopOfInbox(): void {
  useInbox.setState({ chosen: undefined });
  requestAnimationFrame(focusOpenCard);
}

export function focusOpenCard(): void {
  document.querySelector<HTMLElement>(OPEN_CARD)?.focus();
}

export function isOpenCardFocused(): boolean {
  return document.querySelector(OPEN_CARD)?.contains(document.activeElement) === true;
}
