import { type FormEvent, Fragment, type ReactElement, useMemo, useState } from 'react';
import { attempt, call } from '../../stores/api';
import type { SessionRef } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { LINE_TONES } from '../../ui/diff';
import { TextInput } from '../../ui/fields';
import styles from './changes.module.css';
import { type DiffLine, numberLines } from './diff-lines';

const MAX_COMMENT_CHARS = 2000;
const MAX_QUOTED_CHARS = 300;

function nameOf({ text, number }: DiffLine): string {
  return `${text.startsWith('-') ? 'removed line' : 'line'} ${number}`;
}

interface CommentableDiffProps {
  session: SessionRef;
  path: string;
  diff: string;
}

/** A file's diff, in which a line's number opens a comment for the agent. */
export function CommentableDiff({ session, path, diff }: CommentableDiffProps): ReactElement {
  const lines = useMemo(() => numberLines(diff), [diff]);
  // The line is kept by its name, as the diff may grow while the operator writes.
  const [chosen, setChosen] = useState<string>();
  const [comment, setComment] = useState('');

  async function send(event: FormEvent, line: DiffLine): Promise<void> {
    event.preventDefault();
    const quote = line.text.slice(1, MAX_QUOTED_CHARS);
    const text = `A comment on ${nameOf(line)} of ${JSON.stringify(path)}:\n> ${quote}\n${comment}`;
    const sending = call(session.host, 'sessions.reply', { session_id: session.sessionId, text });
    if (!(await attempt(sending, 'Comment sent'))) return;
    setChosen(undefined);
    setComment('');
  }

  return (
    <figure className={styles.diff} aria-label="Diff">
      {lines.map((line, index) => (
        <Fragment key={index}>
          <div className={styles.line} data-tone={LINE_TONES[line.text.charAt(0)]}>
            {line.number === undefined ? (
              <span />
            ) : (
              <button
                type="button"
                aria-label={`Comment on ${nameOf(line)}`}
                title="Comment on this line"
                onClick={() => setChosen(nameOf(line))}
              >
                {line.number}
              </button>
            )}
            <pre>
              <AgentText text={line.text} />
            </pre>
          </div>
          {chosen === nameOf(line) && (
            <form className={styles.comment} onSubmit={(event) => void send(event, line)}>
              <TextInput
                autoFocus
                required
                aria-label="Comment"
                placeholder="A comment for the agent"
                maxLength={MAX_COMMENT_CHARS}
                value={comment}
                onChange={(event) => setComment(event.target.value)}
              />
              <Button onClick={() => setChosen(undefined)}>Cancel</Button>
              <Button type="submit" variant="primary">
                Send
              </Button>
            </form>
          )}
        </Fragment>
      ))}
    </figure>
  );
}
