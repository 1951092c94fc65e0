import type { OutputPlace, OutputRows as Page } from '@shared/api/output';
import {
  type ClipboardEvent,
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  useMemo,
  useState,
} from 'react';
import { AnsiText } from '../../ui/ansi-text';
import { isAtEnd } from '../transcript/use-scrolling';
import { carriedColours } from './carried-colours';
import styles from './full-output.module.css';
import { offsetOfRow, rowInView } from './row-geometry';
import { END, type Landing, type RowWindow, START } from './use-row-window';

const POSITION_STEPS = 1000;
const CONTINUED = '↪';

interface OutputRowsProps {
  rows: RowWindow;
  outputBytes: number;
  outputLines: number;
  wrap: boolean;
  onJump(at: OutputPlace, landing: Landing): void;
  onLeaveEnd(): void;
}

function isPartial({ rows, end, retained_bytes }: Page): boolean {
  return (rows[0]?.offset ?? 0) > 0 || end < retained_bytes;
}

/** The browser would put a line break between the pieces of a long line. */
function copySelection(event: ClipboardEvent): void {
  const selection = getSelection();
  if (!selection?.rangeCount) return;
  const rows = [
    ...selection.getRangeAt(0).cloneContents().querySelectorAll<HTMLElement>('[data-line]'),
  ];
  if (rows.length < 2) return;
  const text = rows.map(
    (row, index) => (index === 0 || row.dataset.line === CONTINUED ? '' : '\n') + row.textContent,
  );
  event.clipboardData.setData('text/plain', text.join(''));
  event.preventDefault();
}

/** The rows near the view, and where they are only a part, a slider over the whole. */
export function OutputRows(props: OutputRowsProps): ReactElement {
  const { rows, outputBytes, outputLines, wrap, onJump, onLeaveEnd } = props;
  const { page, coloured, marked, scroller } = rows;
  const [position, setPosition] = useState(0);
  const colours = useMemo(() => carriedColours(page?.rows.map((row) => row.text) ?? []), [page]);
  const size = page?.retained_bytes ?? 0;
  const hasSlider = page !== undefined && isPartial(page);

  function onScroll(view: HTMLElement): void {
    const top = rowInView(view, 0);
    const isLast = isAtEnd(view) && page?.end === size;
    if (!isAtEnd(view)) onLeaveEnd();
    if (top) setPosition(isLast ? POSITION_STEPS : (POSITION_STEPS * offsetOfRow(top.row)) / size);
    rows.fillIn();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Home') onJump(START, 'top');
    else if (event.key === 'End') onJump(END, 'end');
    else return;
    event.preventDefault();
  }

  function slide(step: number): void {
    setPosition(step);
    if (step === POSITION_STEPS) onJump(END, 'end');
    else onJump({ offset: Math.floor((size * step) / POSITION_STEPS) }, 'top');
  }

  return (
    <div className={styles.view}>
      <section
        ref={scroller}
        className={styles.scroller}
        style={{ '--digits': String(outputLines).length } as CSSProperties}
        data-wrap={wrap}
        data-slider={hasSlider}
        aria-label="Output lines"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        onScroll={(event) => onScroll(event.currentTarget)}
        onKeyDown={onKeyDown}
        onCopy={copySelection}
      >
        <pre>
          {page?.rows.map(({ offset, line, continues, text }, index) => (
            <span
              key={offset}
              className={styles.row}
              data-offset={offset}
              data-line={continues ? CONTINUED : line}
              aria-current={offset === marked ? 'location' : undefined}
            >
              <AnsiText text={(colours[index] ?? '') + text} colourless={!coloured.has(offset)} />
            </span>
          ))}
        </pre>
      </section>
      {outputBytes === 0 && <p className={styles.silence}>No output.</p>}
      {hasSlider && (
        <input
          type="range"
          className={styles.slider}
          aria-label="Position in output"
          max={POSITION_STEPS}
          value={Math.round(position)}
          onChange={(event) => slide(event.target.valueAsNumber)}
        />
      )}
    </div>
  );
}
