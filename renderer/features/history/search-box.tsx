import { MAX_PATTERN_CHARS } from '@shared/api/output';
import type { FormEvent, ReactElement } from 'react';
import { Checkbox, TextInput } from '../../ui/fields';
import styles from './history.module.css';
import { searchOutput, useHistoryView } from './history-view';

const PLACEHOLDERS = {
  files: 'The path of a file or a folder',
  commands: 'Words of a command',
  turns: 'Words of a prompt, a message, a path or a diff',
};

export function SearchBox(): ReactElement {
  const { target, text, isRegex } = useHistoryView();
  const isOutput = target === 'output';
  const outputPlaceholder = `${isRegex ? 'A regular expression' : 'Text'} to find, then Enter`;

  function type(typed: string): void {
    useHistoryView.setState(typed === '' ? { text: typed, submitted: undefined } : { text: typed });
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (isOutput) searchOutput(text);
  }

  return (
    <form className={styles.search} onSubmit={submit}>
      <fieldset className={styles.targets} aria-label="Search in">
        <button
          type="button"
          aria-pressed={target === 'commands'}
          onClick={() => useHistoryView.setState({ target: 'commands', submitted: undefined })}
        >
          Commands
        </button>
        <button type="button" aria-pressed={isOutput} onClick={() => searchOutput(text)}>
          Output
        </button>
        <button
          type="button"
          aria-pressed={target === 'turns'}
          onClick={() => useHistoryView.setState({ target: 'turns', submitted: undefined })}
        >
          Turns
        </button>
        <button
          type="button"
          aria-pressed={target === 'files'}
          onClick={() => useHistoryView.setState({ target: 'files', submitted: undefined })}
        >
          Changed files
        </button>
      </fieldset>
      <TextInput
        code
        type="search"
        aria-label={`Search ${target}`}
        placeholder={isOutput ? outputPlaceholder : PLACEHOLDERS[target]}
        maxLength={MAX_PATTERN_CHARS}
        value={text}
        onChange={(event) => type(event.target.value)}
      />
      {isOutput && (
        <Checkbox
          label="Regular expression"
          checked={isRegex}
          onChange={(event) => searchOutput(text, event.target.checked)}
        />
      )}
    </form>
  );
}
