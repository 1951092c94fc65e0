import { MAX_FOUND, MAX_PATTERN_CHARS, type Matches } from '@shared/api/output';
import { messageOf } from '@shared/errors';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactElement, type RefObject, useEffect, useRef, useState } from 'react';
import { call } from '../../stores/api';
import type { ExecutionRef } from '../../stores/navigation';
import { showToast } from '../../stores/toasts';
import { IconButton } from '../../ui/button';
import { TextInput } from '../../ui/fields';
import styles from './full-output.module.css';
import { highlight, rangesIn, revealSideways } from './highlights';
import { offsetOfRow, rowInView, rowWithOffset } from './row-geometry';
import type { RowWindow } from './use-row-window';

const TYPING_PAUSE_MS = 200;

interface Found extends Matches {
  text: string;
  /** How far back `index` may step. Before that, a row may have matches that are not listed. */
  lowestIndex: number;
}

/** What the bar looks for as it opens, and from which byte on. */
export interface FirstFind {
  text: string;
  at: number;
}

interface FindBarProps extends ExecutionRef {
  first: FirstFind | undefined;
  rows: RowWindow;
  input: RefObject<HTMLInputElement | null>;
  onFound(offset: number): void;
}

function describeFound({ offsets, index, is_all }: Found): string {
  if (!is_all) return `${MAX_FOUND.toLocaleString('en-US')}+ matches`;
  if (offsets.length === 0) return 'No matches';
  return `${(index + 1).toLocaleString('en-US')} of ${offsets.length.toLocaleString('en-US')}`;
}

function useHighlights(found: Found | undefined, rows: RowWindow): void {
  const { scroller, page, coloured, marked } = rows;
  const revealed = useRef<Found>(undefined);
  useEffect(() => {
    const view = scroller.current;
    if (found === undefined || view === null) return undefined;
    const offset = found.offsets[found.index] ?? -1;
    const isMarked = page?.rows.findLast((row) => row.offset <= offset)?.offset === marked;
    const row = isMarked && marked !== undefined ? rowWithOffset(view, marked) : undefined;
    const earlierInRow = found.offsets.filter((at) => at >= (marked ?? 0) && at < offset).length;
    const current = row && rangesIn(row, found.text)[earlierInRow];
    if (current !== undefined && revealed.current !== found) {
      revealed.current = found;
      revealSideways(view, current);
    }
    return highlight(view, found.text, current);
  }, [found, scroller, page, coloured, marked]);
}

/** Finds a text in the whole output, on its host, and steps through the matches. */
export function FindBar(props: FindBarProps): ReactElement {
  const { host, executionId, rows, input, first, onFound } = props;
  const [text, setText] = useState(first?.text ?? '');
  const [found, setFound] = useState<Found>();
  const pause = useRef<number>(undefined);
  useHighlights(found, rows);
  useEffect(() => () => clearTimeout(pause.current), []);
  useEffect(() => {
    if (first !== undefined) void search(first.text, first.at);
  }, []);

  function show(next: Found): void {
    setFound(next);
    const offset = next.offsets[next.index];
    if (offset !== undefined) onFound(offset);
  }

  function topOfView(): number {
    const top = rows.scroller.current && rowInView(rows.scroller.current, 0);
    return top ? offsetOfRow(top.row) : 0;
  }

  async function search(wanted: string, at = topOfView(), backwards = false): Promise<void> {
    try {
      const request = { execution_id: executionId, text: wanted, at, backwards };
      const matches = await call(host, 'output.find', request);
      if (input.current?.value !== wanted) return;
      show({ ...matches, text: wanted, lowestIndex: matches.is_all ? 0 : matches.index });
    } catch (error) {
      showToast('danger', messageOf(error));
    }
  }

  function type(typed: string): void {
    setText(typed);
    setFound(undefined);
    clearTimeout(pause.current);
    if (typed !== '') pause.current = window.setTimeout(() => void search(typed), TYPING_PAUSE_MS);
  }

  function step(by: 1 | -1): void {
    if (found === undefined) return;
    const { offsets, index, lowestIndex } = found;
    const next = index + by;
    const current = offsets[index] ?? 0;
    // Beyond the list there may be more: it has a limit, and live output grows.
    if (next >= lowestIndex && next < offsets.length) show({ ...found, index: next });
    else if (by === 1) void search(found.text, offsets.length > 0 ? current + 1 : 0);
    else void search(found.text, current, true);
  }

  return (
    <div className={styles.find}>
      <TextInput
        code
        ref={input}
        aria-label="Find in output"
        placeholder="Find"
        maxLength={MAX_PATTERN_CHARS}
        value={text}
        onChange={(event) => type(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && step(event.shiftKey ? -1 : 1)}
      />
      <IconButton icon={ChevronUp} label="Previous match" onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label="Next match" onClick={() => step(1)} />
      <output className="muted" aria-label="Matches">
        {found ? describeFound(found) : text !== '' && 'Searching…'}
      </output>
    </div>
  );
}
