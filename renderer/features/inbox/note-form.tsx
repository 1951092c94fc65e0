import { MAX_LABEL_CHARS } from '@shared/limits';
import type { ReactElement } from 'react';
import { Button } from '../../ui/button';
import { TextInput } from '../../ui/fields';
import styles from './inbox.module.css';
import { focusOpenCard } from './inbox-store';

interface NoteFormProps {
  label: string;
  placeholder: string;
  submitLabel: string;
  maxLength: number;
  required?: boolean;
  disabled: boolean;
  note: string;
  /** Hears undefined when the operator goes back. */
  onChange(note: string | undefined): void;
  onSubmit(): void;
}

/** The operator's words for an agent, in place of the buttons of a card or an item. */
export function NoteForm(props: NoteFormProps): ReactElement {
  const { label, submitLabel, disabled, note, onChange, onSubmit, ...field } = props;

  function goBack(): void {
    onChange(undefined);
    focusOpenCard();
  }

  return (
    <form
      className={styles.actions}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <TextInput
        {...field}
        autoFocus
        aria-label={label}
        value={note}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && goBack()}
      />
      <div className="cluster">
        <Button type="submit" disabled={disabled}>
          {submitLabel}
        </Button>
        <Button variant="quiet" onClick={goBack}>
          Back
        </Button>
      </div>
    </form>
  );
}

export const DENIAL_NOTE = {
  label: 'Note to the agent',
  placeholder: 'Tell the agent why, or what to do instead',
  submitLabel: 'Deny and send',
  maxLength: MAX_LABEL_CHARS,
};
