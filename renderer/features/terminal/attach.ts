import { FitAddon } from '@xterm/addon-fit';
import type { ITheme, Terminal } from '@xterm/xterm';
import { attempt, copyText } from '../../stores/api';
import { isChord } from '../../ui/keys';
import { SHORTCUTS } from '../shortcuts/shortcuts';
import { createScreen, currentTheme } from './screen';

const RETRY_MS = 1000;
const COPY_CHORD = 'Mod+Shift+C';
const HIDE_CURSOR = '\u001b[?25l';

/** One piece of a terminal's output. */
export interface OutputPiece {
  base64: string;
  done: boolean;
}

/** Whatever is on the other side of a terminal: a command, or an agent's client. */
export interface TerminalPeer {
  /** The output after what it gave last, as soon as there is any. */
  read(): Promise<OutputPiece>;
  isLive(): boolean;
  type(chars: string): Promise<unknown>;
  resize(size: { columns: number; rows: number }): Promise<unknown>;
  /** What Shift+Enter sends, where the program tells it from Enter. */
  newline?: string;
  /** In place of the window's own colours. */
  theme?: ITheme;
}

interface Attachment {
  peer: TerminalPeer;
  signal: AbortSignal;
  /** Hears why the output cannot be read, and undefined once it can again. */
  onProblem(error: unknown): void;
}

/** Reads on only once the last bytes are drawn, so there is no backlog. */
async function playOutput(
  terminal: Terminal,
  { peer, signal, onProblem }: Attachment,
): Promise<void> {
  while (!signal.aborted) {
    try {
      const { base64, done } = await peer.read();
      if (signal.aborted) return;
      onProblem(undefined);
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      await new Promise<void>((resolve) => terminal.write(bytes, resolve));
      if (done) {
        terminal.write(HIDE_CURSOR);
        return;
      }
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

/** Puts a live terminal into `element`, until the signal aborts. */
export function attachTerminal(element: HTMLElement, attachment: Attachment): void {
  const { peer, signal } = attachment;
  const terminal = createScreen(peer.theme ?? currentTheme());
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(element);
  terminal.attachCustomKeyEventHandler((event) => {
    if (peer.newline === undefined || !isChord(event, 'Shift+Enter'))
      return isForProgram(terminal, event);
    event.preventDefault();
    if (event.type === 'keydown') terminal.input(peer.newline);
    return false;
  });
  terminal.onData((chars) => {
    if (peer.isLive()) void attempt(peer.type(chars));
  });

  function sendSize(): void {
    const size = { columns: terminal.cols, rows: Math.max(2, terminal.rows) };
    // The panel already says when the host is out of reach, and resizes again as that note goes.
    if (peer.isLive()) peer.resize(size).catch(() => undefined);
  }
  fit.fit();
  sendSize();
  terminal.onResize(sendSize);
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);

  function applyTheme(): void {
    terminal.options.theme = peer.theme ?? currentTheme();
  }
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme, { signal });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    terminal.dispose();
  });
  terminal.focus();
  void playOutput(terminal, attachment);
}
