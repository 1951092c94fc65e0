import type { Row } from '@shared/transcript/rows';
import { useVirtualizer } from '@tanstack/react-virtual';
import { CircleAlert, SquareTerminal } from 'lucide-react';
import { type MouseEvent, type ReactElement, useCallback, useRef, useState } from 'react';
import type { Selection } from '../../stores/navigation';
import { readingPosition, selectionKey } from '../../stores/reading';
import { loadOlderPage, reloadTranscript, useTranscript } from '../../stores/transcript';
import type { TranscriptWindow } from '../../stores/transcript-window';
import { moveFocusWithArrows } from '../../ui/arrow-keys';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/screen';
import { LatestBar } from './latest-bar';
import { RowView } from './row-view';
import styles from './transcript.module.css';
import { useRows } from './use-rows';
import { useScrolling } from './use-scrolling';

const ROW_HEIGHT = 30;
const EDGE = 10;
const OLDER_BUTTON_HEIGHT = 44;

export function Transcript({ selection }: { selection: Selection }): ReactElement | null {
  const { held, problem } = useTranscript();
  const retry = <Button onClick={reloadTranscript}>Try again</Button>;
  if (held === undefined) {
    return problem ? (
      <EmptyState icon={CircleAlert} title="The transcript could not be read" action={retry}>
        {problem}
      </EmptyState>
    ) : null;
  }
  if (held.events.length === 0) {
    return (
      <EmptyState icon={SquareTerminal} title="No commands yet">
        Each command that this agent runs appears here as it starts.
      </EmptyState>
    );
  }
  return (
    <>
      {problem && (
        <Callout tone="danger" role="alert" action={retry}>
          {problem}
        </Callout>
      )}
      <RowList key={selectionKey(selection)} selection={selection} held={held} />
    </>
  );
}

interface RowListProps {
  selection: Selection;
  held: TranscriptWindow;
}

function RowList({ selection, held }: RowListProps): ReactElement {
  const scroller = useRef<HTMLElement>(null);
  const [following, setFollowing] = useState(() => readingPosition(selection) === undefined);
  const [loading, setLoading] = useState(false);
  const rows = useRows(selection.host, held, following);
  const virtualizer = useVirtualizer<HTMLElement, HTMLElement>({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingStart: held.hasOlder ? OLDER_BUTTON_HEIGHT : EDGE,
    paddingEnd: EDGE,
    // Holds the view still as older pages arrive above it. Following is left to `useScrolling`.
    anchorTo: 'end',
    scrollEndThreshold: -1,
  });
  const { onScroll, holdStill } = useScrolling({
    selection,
    rows,
    virtualizer,
    following,
    setFollowing,
  });

  function loadOlder(): void {
    if (loading || !held.hasOlder) return;
    setLoading(true);
    void loadOlderPage().finally(() => setLoading(false));
  }

  function onRowClick(event: MouseEvent, row: Row): void {
    const opens = event.target instanceof Element && event.target.closest('[aria-expanded=false]');
    // The last row is followed as it opens, or it would open out of sight.
    if (opens && row !== rows.at(-1)) holdStill();
  }

  return (
    <div className={styles.frame}>
      <section
        ref={scroller}
        className={styles.scroller}
        aria-label="Transcript"
        data-region
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        onScroll={onScroll}
        onWheel={(event) => event.deltaY < 0 && event.currentTarget.scrollTop === 0 && loadOlder()}
        onKeyDown={moveFocusWithArrows}
      >
        {held.hasOlder && (
          <Button variant="chip" className={styles.older} onClick={loadOlder}>
            {loading ? 'Loading…' : 'Load older rows'}
          </Button>
        )}
        <ol className={styles.rows} style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <li
                  key={row.key}
                  ref={virtualizer.measureElement}
                  className={styles.row}
                  style={{ top: start }}
                  data-index={index}
                  data-depth={row.depth}
                  aria-posinset={index + 1}
                  aria-setsize={rows.length}
                  onClickCapture={(event) => onRowClick(event, row)}
                >
                  <RowView selection={selection} row={row} />
                </li>
              )
            );
          })}
        </ol>
      </section>
      {!following && <LatestBar rows={rows} newestEventId={held.events.at(-1)?.id ?? 0} />}
    </div>
  );
}
