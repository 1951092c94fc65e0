import type { OutputPlace } from '@shared/api/output';
import { formatBytes, formatCount } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { evidenceMarks } from '@shared/transcript/marks';
import { statusOf } from '@shared/transcript/status';
import { Copy, Download } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { attempt, desktop } from '../../stores/api';
import { useWithProgress } from '../../stores/progress';
import { showToast } from '../../stores/toasts';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { StatusIcon, StatusText } from '../../ui/execution-status';
import { Checkbox, TextInput } from '../../ui/fields';
import { copyOutput } from './copy-output';
import { FindBar, type FirstFind } from './find-bar';
import styles from './full-output.module.css';
import { OutputRows } from './output-rows';
import { keepingPlace } from './row-geometry';
import { END, type Landing, START, useRowWindow } from './use-row-window';

const useWrap = create<{ wrap: boolean }>()(
  persist((): { wrap: boolean } => ({ wrap: true }), { name: 'full-output' }),
);

interface OutputViewerProps {
  host: string;
  execution: Execution;
  /** Where it opens. Without it, live output opens at its end and is followed. */
  start: OutputPlace | undefined;
  firstFind?: FirstFind;
}

async function saveOutput(host: string, execution_id: string): Promise<void> {
  const path = await desktop('output.save', { host, execution_id });
  if (path !== null) showToast('success', `Saved ${path}`);
}

export function OutputViewer(props: OutputViewerProps): ReactElement {
  const { host, execution: stored, start, firstFind } = props;
  const execution = useWithProgress(host, stored);
  const { execution_id, output_bytes, output_lines, state } = execution;
  const rows = useRowWindow(host, execution);
  const { wrap } = useWrap();
  const [wasLive] = useState(state !== 'finished');
  const [following, setFollowing] = useState(start === undefined && wasLive);
  const findInput = useRef<HTMLInputElement>(null);
  const lineInput = useRef<HTMLInputElement>(null);

  useEffect(() => {
    rows.scroller.current?.focus();
    if (!following) rows.go(start ?? START, start === undefined ? 'top' : 'mark');
  }, []);

  useEffect(() => {
    if (following) rows.go(END, 'end');
    else rows.fillIn();
  }, [following, output_bytes]);

  function jump(at: OutputPlace, landing: Landing): void {
    setFollowing(landing === 'end' && state !== 'finished');
    rows.go(at, landing);
  }

  function changeWrap(next: boolean): void {
    const change = (): void => flushSync(() => void useWrap.setState({ wrap: next }));
    if (rows.scroller.current) keepingPlace(rows.scroller.current, change);
    if (following) rows.go(END, 'end');
  }

  function goToLine(typed: string): void {
    const line = Number(typed.replace(/[,_\s]/g, ''));
    if (Number.isSafeInteger(line) && line >= 1) jump({ line }, 'mark');
    else showToast('danger', `A line is a whole number from 1 to ${output_lines}.`);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const input = { f: findInput, g: lineInput }[event.key]?.current;
    if (!input || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    input.focus();
    input.select();
  }

  // A page of live output is soon out of date, and says nothing about what is missing.
  const retained_bytes = (wasLive ? undefined : rows.page?.retained_bytes) ?? output_bytes;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the shortcuts of its fields.
    <div className={styles.viewer} onKeyDown={onKeyDown}>
      <div className={styles.toolbar}>
        <FindBar
          host={host}
          executionId={execution_id}
          rows={rows}
          input={findInput}
          first={firstFind}
          onFound={(offset) => jump({ offset }, 'mark')}
        />
        <TextInput
          ref={lineInput}
          className={styles.lineInput}
          aria-label="Go to line"
          placeholder="Go to line"
          inputMode="numeric"
          onKeyDown={(event) => event.key === 'Enter' && goToLine(event.currentTarget.value)}
        />
        <Checkbox
          label="Wrap"
          checked={wrap}
          onChange={(event) => changeWrap(event.target.checked)}
        />
        {state !== 'finished' && (
          <Checkbox
            label="Follow"
            checked={following}
            onChange={(event) => setFollowing(event.target.checked)}
          />
        )}
        <Button icon={Copy} onClick={() => void attempt(copyOutput(host, execution), 'Copied')}>
          Copy
        </Button>
        <Button icon={Download} onClick={() => void attempt(saveOutput(host, execution_id))}>
          Save…
        </Button>
      </div>
      <div className={styles.notes}>
        {rows.problem && (
          <Callout tone="danger" role="alert">
            <AgentText text={rows.problem} />
          </Callout>
        )}
        {evidenceMarks(execution, { omitted_bytes: 0, retained_bytes }).map((mark) => (
          <Callout key={mark.label} tone={mark.tone}>
            <strong className={styles.markLabel}>{mark.label}.</strong>{' '}
            <AgentText text={mark.detail} />
          </Callout>
        ))}
      </div>
      <OutputRows
        rows={rows}
        outputBytes={output_bytes}
        outputLines={output_lines}
        wrap={wrap}
        onJump={jump}
        onLeaveEnd={() => setFollowing(false)}
      />
      <div className={styles.footer}>
        <StatusIcon tone={statusOf(execution).tone} />
        <StatusText execution={execution} />
        <span className={styles.counts}>
          {formatCount(output_lines, 'line')} · {formatBytes(output_bytes)}
        </span>
        <code>{execution.artifact}</code>
      </div>
    </div>
  );
}
