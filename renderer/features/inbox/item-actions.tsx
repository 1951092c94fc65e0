import { MAX_MESSAGE_CHARS } from '@shared/api/sessions';
import { describeItem } from '@shared/display/item-kinds';
import type { InboxItem } from '@shared/inbox';
import type { ReactElement } from 'react';
import { call } from '../../stores/api';
import { useSession } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { selectSession, showSessionTab } from '../../stores/navigation';
import { openTerminal } from '../../stores/terminals';
import { Button } from '../../ui/button';
import { ReviewTurnLink } from '../changes/turn-links';
import { useDraft } from './drafts';
import styles from './inbox.module.css';
import { DENIAL_NOTE, NoteForm } from './note-form';
import type { Send, SlotControls } from './use-answering';
import { requireChord, sendAnswer, useAnswering } from './use-answering';

const REPLY = {
  label: 'Reply',
  placeholder: 'Reply to the agent',
  submitLabel: 'Send',
  maxLength: MAX_MESSAGE_CHARS,
  required: true,
};

/** Only where Watchdeck holds the client's terminal. */
function OpenAgentTerminal(ref: SessionRef): ReactElement | null {
  if (useSession(ref.host, ref.sessionId)?.hosting === undefined) return null;
  function open(): void {
    selectSession(ref);
    showSessionTab('terminal');
  }
  return (
    <Button variant="primary" onClick={open}>
      Open its terminal
    </Button>
  );
}

interface ItemActionsProps {
  host: string;
  item: InboxItem;
  slot: SlotControls;
}

/** The buttons of an item, which follow from the responses that its kind takes. */
export function ItemActions({ host, item, slot }: ItemActionsProps): ReactElement {
  const { id } = item;
  const { responses, blocks } = describeItem(item);
  const [{ note }, change] = useDraft(host, id);
  const approve: Send = () => sendAnswer(slot, 'Answered', call(host, 'approvals.approve', { id }));
  const deny: Send = () =>
    sendAnswer(
      slot,
      'Answered',
      call(host, 'approvals.deny', { id, note: note?.trim() || undefined }),
    );
  const dismiss: Send = () => sendAnswer(slot, 'Dismissed', call(host, 'inbox.dismiss', { id }));
  const reply: Send = () =>
    sendAnswer(slot, 'Replied', call(host, 'inbox.answer', { id, answers: [note ?? ''] }));
  const chords = {
    allow: responses.approve ? approve : undefined,
    deny: responses.deny ? deny : dismiss,
  };
  const { connected, submit, buttonProps } = useAnswering(
    host,
    slot,
    note === undefined ? chords : {},
  );

  if (note !== undefined) {
    return (
      <>
        {item.kind === 'finished' && item.reply_note && (
          <p className={styles.aside}>{item.reply_note}</p>
        )}
        <NoteForm
          {...(responses.answer ? REPLY : DENIAL_NOTE)}
          note={note}
          disabled={!connected}
          onChange={(written) => change({ note: written })}
          onSubmit={() => submit(responses.answer ? reply : deny)}
        />
      </>
    );
  }

  const variant = item.kind === 'finished' ? 'link' : 'default';
  const write = { variant, disabled: !connected, onClick: () => change({ note: '' }) } as const;
  return (
    <div className={styles.itemActions}>
      {item.kind === 'finished' && item.turn_id && item.session_id && (
        <ReviewTurnLink host={host} sessionId={item.session_id} turnId={item.turn_id} />
      )}
      {item.kind === 'terminal' && (
        <Button
          variant="primary"
          onClick={() => openTerminal({ host, executionId: item.execution_id })}
        >
          Open the terminal
        </Button>
      )}
      {item.kind === 'waiting' && (
        <OpenAgentTerminal host={host} sessionId={item.session_id ?? ''} />
      )}
      {responses.approve && (
        <Button
          variant={blocks ? 'primary' : 'default'}
          onKeyDown={requireChord}
          {...buttonProps(approve)}
        >
          {responses.approve}
        </Button>
      )}
      {responses.deny && <Button {...buttonProps(deny)}>{responses.deny}</Button>}
      {responses.deny && blocks && <Button {...write}>{responses.deny} with a note…</Button>}
      {responses.answer && <Button {...write}>{responses.answer}</Button>}
      {responses.dismiss && (
        <Button variant={variant} {...buttonProps(dismiss)}>
          {responses.dismiss}
        </Button>
      )}
    </div>
  );
}
