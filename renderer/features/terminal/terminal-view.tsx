import { messageOf } from '@shared/errors';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { Callout } from '../../ui/callout';
import type { TerminalPeer } from './attach';
import { attachTerminal } from './attach';
import styles from './terminal.module.css';

/** A terminal that takes the focus as it appears. Give it a new `key` to attach anew. */
export function TerminalView({ connect }: { connect(): TerminalPeer }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState<unknown>();
  useEffect(() => {
    const closing = new AbortController();
    if (element.current) {
      attachTerminal(element.current, {
        peer: connect(),
        signal: closing.signal,
        onProblem: setProblem,
      });
    }
    return () => closing.abort();
  }, []);
  return (
    <>
      {problem !== undefined && (
        <div className={styles.problem}>
          <Callout tone="warning">{messageOf(problem)}</Callout>
        </div>
      )}
      <div className={styles.padding}>
        <div ref={element} className={styles.screen} />
      </div>
    </>
  );
}
