import { revealHiddenCharacters, splitHiddenCharacters } from '@shared/display/hidden-characters';
import type { ReactElement } from 'react';
import styles from './agent-text.module.css';
import { classes } from './classes';

const MAX_LINE_CHARS = 400;
/** Beyond this many, hidden characters are named in plain text, which is cheaper to lay out. */
const MAX_PARTS = 2000;

/** Text that an agent wrote. Characters that would hide or reorder it are drawn by name. */
export function AgentText({ text }: { text: string }): ReactElement {
  const parts = splitHiddenCharacters(text);
  if (parts.length > MAX_PARTS) return <bdi dir="ltr">{revealHiddenCharacters(text)}</bdi>;
  return (
    <bdi dir="ltr">
      {parts.map((part, index) =>
        part.hidden ? (
          <span key={index} className={styles.hidden} title="A hidden character">
            {part.text}
          </span>
        ) : (
          part.text
        ),
      )}
    </bdi>
  );
}

/** The start of a command, on one line that is cut to fit. */
export function CommandLine({ command }: { command: string }): ReactElement {
  const start = command.slice(0, MAX_LINE_CHARS).trim().replaceAll('\n', ' ↵ ');
  return (
    <code className={classes(styles.line, 'truncate')}>
      <AgentText text={command.length > MAX_LINE_CHARS ? `${start}…` : start} />
    </code>
  );
}

interface CodeBlockProps {
  label: string;
  text: string;
  className?: string;
}

/** A whole command or record. It wraps, and scrolls where it is long. */
export function CodeBlock({ label, text, className }: CodeBlockProps): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <figure className={classes(styles.block, className)} aria-label={label} tabIndex={0}>
      <pre>
        <AgentText text={text} />
      </pre>
    </figure>
  );
}
