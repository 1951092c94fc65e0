import type { ApprovalScope, Card } from '@shared/approval';
import { dangerOf } from '@shared/display/card-kinds';
import type { ReactElement, ReactNode } from 'react';
import { Button } from '../../ui/button';
import { describeChord } from '../../ui/keys';
import { SHORTCUTS } from '../shortcuts/shortcuts';
import { useDraft } from './drafts';
import styles from './inbox.module.css';
import { DENIAL_NOTE, NoteForm } from './note-form';
import type { SlotControls } from './use-answering';
import { requireChord, useAnswering } from './use-answering';

interface CardActionsProps {
  host: string;
  card: Card;
  slot: SlotControls;
  onAllow(scope: ApprovalScope): Promise<boolean>;
  onDeny(note?: string): Promise<boolean>;
  /** Further buttons, at the end of the last row. */
  children?: ReactNode;
}

export function CardActions(props: CardActionsProps): ReactElement {
  const { host, card, slot, onAllow, onDeny, children } = props;
  const [{ note }, change] = useDraft(host, card.id);
  const chords = { allow: () => onAllow('once'), deny: () => onDeny() };
  const { connected, submit, buttonProps } = useAnswering(
    host,
    slot,
    note === undefined ? chords : {},
  );

  if (note !== undefined) {
    return (
      <NoteForm
        {...DENIAL_NOTE}
        note={note}
        disabled={!connected}
        onChange={(written) => change({ note: written })}
        onSubmit={() => submit(() => onDeny(note.trim() || undefined))}
      />
    );
  }

  const lasting = card.remember?.scopes.filter((scope) => scope !== 'once') ?? [];
  return (
    <div className={styles.actions}>
      <div className="cluster">
        <Button
          variant={card.confined && !dangerOf(card) ? 'primary' : 'danger'}
          title={describeChord(SHORTCUTS.allow.chord)}
          onKeyDown={requireChord}
          {...buttonProps(() => onAllow('once'))}
        >
          Allow once
        </Button>
        {lasting.map((scope) => (
          <Button key={scope} onKeyDown={requireChord} {...buttonProps(() => onAllow(scope))}>
            For {scope}
          </Button>
        ))}
      </div>
      <div className="cluster">
        <Button title={describeChord(SHORTCUTS.deny.chord)} {...buttonProps(() => onDeny())}>
          Deny
        </Button>
        <Button disabled={!connected} onClick={() => change({ note: '' })}>
          Deny with a note…
        </Button>
        {children}
      </div>
    </div>
  );
}
