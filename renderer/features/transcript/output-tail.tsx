import type { OutputOf } from '@shared/api/operator-api';
import { formatBytes } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import type { Query } from '../../stores/query';
import { AnsiText } from '../../ui/ansi-text';
import styles from './details.module.css';
import { isAtEnd } from './use-scrolling';

interface OutputTailProps {
  execution: Execution;
  preview: Query<OutputOf<'output.preview'>>;
}

function absenceOf({ execution, preview }: OutputTailProps): string {
  if (execution.output_removed) return 'A clean-up removed this output.';
  if (preview.error) return `The output could not be read. ${preview.error.message}`;
  if (execution.output_bytes > 0) return preview.data ? 'No output can be shown.' : 'Reading…';
  return execution.state === 'finished' ? 'No output.' : 'No output yet.';
}

/** The whole of the bounded tail. It keeps to its last line until the operator scrolls up. */
export function OutputTail(props: OutputTailProps): ReactElement {
  const { text = '', omitted_bytes = 0 } = props.preview.data ?? {};
  const scroller = useRef<HTMLElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [text]);

  if (text === '') return <p className={styles.absent}>{absenceOf(props)}</p>;
  return (
    <>
      {omitted_bytes > 0 && (
        <p className={styles.omitted}>{formatBytes(omitted_bytes)} of earlier output omitted</p>
      )}
      <figure
        ref={scroller}
        className={styles.output}
        aria-label="Output"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        onScroll={(event) => {
          following.current = isAtEnd(event.currentTarget);
        }}
      >
        <pre>
          <AnsiText text={text} />
        </pre>
      </figure>
    </>
  );
}
