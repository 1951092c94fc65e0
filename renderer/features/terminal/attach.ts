import { KIB } from '@shared/limits';
import { FitAddon } from '@xterm/addon-fit';
import type { Terminal } from '@xterm/xterm';
import { attempt, call, copyText } from '../../stores/api';
import { useHosts } from '../../stores/hosts';
import type { ExecutionRef } from '../../stores/navigation';
import { isChord } from '../../ui/keys';
import { SHORTCUTS } from '../shortcuts/shortcuts';
import { createScreen, currentTheme } from './screen';

/** How much earlier output is played into a terminal as it opens. */
const REPLAY_BYTES = 512 * KIB;
const READ_BYTES = 128 * KIB;
const READ_WAIT_MS = 10_000;
const RETRY_MS = 1000;
const COPY_CHORD = 'Mod+Shift+C';
const HIDE_CURSOR = '\u001b[?25l';

interface Attachment {
  target: ExecutionRef;
  signal: AbortSignal;
  /** Hears why the output cannot be read, and undefined once it can again. */
  onProblem(error: unknown): void;
}

/** Reads by offset, and only once the last bytes are drawn: no gap, no repeat and no backlog. */
async function playOutput(terminal: Terminal, attachment: Attachment): Promise<void> {
  const { target, signal, onProblem } = attachment;
  const { host, executionId: execution_id } = target;
  let offset: number | undefined;
  while (!signal.aborted) {
    try {
      if (offset === undefined) {
        const { execution } = await call(host, 'executions.get', { execution_id });
        offset = Math.max(0, execution.output_bytes - REPLAY_BYTES);
      }
      const request = { execution_id, offset, max_bytes: READ_BYTES, wait_ms: READ_WAIT_MS };
      const { base64, next_offset, done } = await call(host, 'output.read', request);
      if (signal.aborted) return;
      onProblem(undefined);
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      await new Promise<void>((resolve) => terminal.write(bytes, resolve));
      if (done) {
        terminal.write(HIDE_CURSOR);
        return;
      }
      offset = next_offset;
    } catch (error) {
      onProblem(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Keys that are the window's even inside a terminal. Says whether the program gets the key. */
function isForProgram(terminal: Terminal, event: KeyboardEvent): boolean {
  if (isChord(event, COPY_CHORD)) {
    if (event.type === 'keydown' && terminal.hasSelection()) copyText(terminal.getSelection());
    return false;
  }
  return ![SHORTCUTS.nextRegion, SHORTCUTS.inbox].some(({ chord }) => isChord(event, chord));
}

/** Puts a live terminal on a PTY execution into `element`, until the signal aborts. */
export function attachTerminal(element: HTMLElement, attachment: Attachment): void {
  const { target, signal } = attachment;
  const { host, executionId: execution_id } = target;
  const isLive = (): boolean =>
    useHosts.getState().states.get(host)?.live.has(execution_id) === true;
  const terminal = createScreen();
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(element);
  terminal.attachCustomKeyEventHandler((event) => isForProgram(terminal, event));
  terminal.onData((chars) => {
    if (isLive()) void attempt(call(host, 'executions.type', { execution_id, chars }));
  });

  function sendSize(): void {
    const size = { columns: terminal.cols, rows: Math.max(2, terminal.rows) };
    // The panel already says when the host is out of reach, and resizes again as that note goes.
    if (isLive()) call(host, 'executions.resize', { execution_id, ...size }).catch(() => undefined);
  }
  fit.fit();
  sendSize();
  terminal.onResize(sendSize);
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);

  function applyTheme(): void {
    terminal.options.theme = currentTheme();
  }
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme, { signal });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    terminal.dispose();
  });
  terminal.focus();
  void playOutput(terminal, attachment);
}
