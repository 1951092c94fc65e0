import { KIB } from '@shared/limits';
import { TERMINAL_COLOURS } from '@shared/terminal-colours';
import { type IMarker, Terminal } from '@xterm/headless';
import { INITIAL_TERMINAL, type RunningProcess } from '../process/launch-spec';

const SCROLLBACK_LINES = 2000;
/** The emulator parses in the background. Past the high mark the command waits for it. */
const BACKLOG_BYTES = { high: 512 * KIB, low: 64 * KIB };
/** OSC 10 and 11 ask for the text and background colours, which a headless terminal lacks. */
const COLOUR_ANSWERS = {
  10: asX11Colour(TERMINAL_COLOURS.foreground),
  11: asX11Colour(TERMINAL_COLOURS.background),
};
/** The emulator repeats these as often as it is told to, and the whole supervisor would wait. */
const REPEATED_SEQUENCES = ['b', 'I', 'L', 'M', 'S', 'T', 'Z'];
/** For each chunk of output. A program that asks for more is not reading the answers. */
const MAX_ANSWER_CHARS = 8 * KIB;

function asX11Colour(hex: string): string {
  return hex.replace(/#(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3');
}

export type ScreenPeer = Pick<RunningProcess, 'write' | 'pause' | 'resume'>;

/** The terminal that a PTY command talks to, whether or not a window shows it. */
export class Screen {
  /** How much of the output the screen reflects. */
  parsedBytes = 0;
  private receivedBytes = 0;
  private paused = false;
  private answers = '';
  protected readonly terminal = new Terminal({
    cols: INITIAL_TERMINAL.columns,
    rows: INITIAL_TERMINAL.rows,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    logLevel: 'off',
  });
  /** The top of the screen at the last read, and what stood from there down. */
  private top: IMarker | undefined = this.terminal.registerMarker();
  private seen: string[] = [];

  constructor(private readonly peer: ScreenPeer) {
    this.terminal.onData((answer) => this.answer(answer));
    for (const [code, colour] of Object.entries(COLOUR_ANSWERS)) {
      this.terminal.parser.registerOscHandler(Number(code), (request) => {
        if (request === '?') this.answer(`\x1b]${code};${colour}\x1b\\`);
        return true;
      });
    }
    for (const final of REPEATED_SEQUENCES) {
      // A handler that answers true hides the sequence from the emulator.
      this.terminal.parser.registerCsiHandler(
        { final },
        ([count]) => Number(count) > Math.max(this.terminal.cols, this.terminal.rows),
      );
    }
  }

  write(bytes: Buffer, onParsed?: () => void): void {
    const { length } = bytes;
    this.receivedBytes += length;
    this.terminal.write(Uint8Array.from(bytes), () => {
      this.parsedBytes += length;
      if (this.answers !== '') this.peer.write(Buffer.from(this.answers));
      this.answers = '';
      this.regulate();
      onParsed?.();
    });
    this.regulate();
  }

  drained(): Promise<void> {
    return new Promise((resolve) => this.terminal.write('', resolve));
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows);
  }

  /**
   * The lines from the first that changed since the last read, or a full-screen program's whole
   * screen. Undefined where some of them have been cleared or have scrolled out of reach.
   */
  readChanges(): string | undefined {
    const buffer = this.terminal.buffer.active;
    if (buffer.type === 'alternate') return this.linesFrom(0).join('\n');

    const lines = this.top?.isDisposed === false ? this.linesFrom(this.top.line) : undefined;
    const firstChanged = lines?.findIndex((line, index) => line !== this.seen[index]) ?? -1;
    this.top?.dispose();
    this.top = this.terminal.registerMarker(-buffer.cursorY);
    this.seen = this.linesFrom(buffer.baseY);
    return firstChanged === -1 ? lines && '' : lines?.slice(firstChanged).join('\n');
  }

  /** The line that the cursor is on, up to the cursor: a prompt, if the program is asking. */
  textBeforeCursor(): string {
    const { type, baseY, cursorY, cursorX } = this.terminal.buffer.active;
    if (type === 'alternate' || cursorX === 0) return '';
    let first = baseY + cursorY;
    while (first > 0 && this.terminal.buffer.active.getLine(first)?.isWrapped) first -= 1;
    return this.linesFrom(first)[0] ?? '';
  }

  dispose(): void {
    this.terminal.dispose();
  }

  private answer(text: string): void {
    if (this.answers.length < MAX_ANSWER_CHARS) this.answers += text;
  }

  /** Rows that the terminal wrapped are joined again, and blank rows below the cursor dropped. */
  protected linesFrom(firstRow: number): string[] {
    const buffer = this.terminal.buffer.active;
    const cursorRow = buffer.baseY + buffer.cursorY;
    const lines: string[] = [];
    let used = 0;
    for (let row = firstRow; row < buffer.length; row += 1) {
      const line = buffer.getLine(row);
      const text = line?.translateToString(true) ?? '';
      lines.push(line?.isWrapped ? (lines.pop() ?? '') + text : text);
      if (text !== '' || row <= cursorRow) used = lines.length;
    }
    return lines.slice(0, used);
  }

  private regulate(): void {
    const backlog = this.receivedBytes - this.parsedBytes;
    const shouldPause = backlog > (this.paused ? BACKLOG_BYTES.low : BACKLOG_BYTES.high);
    if (shouldPause === this.paused) return;
    this.paused = shouldPause;
    if (shouldPause) this.peer.pause();
    else this.peer.resume();
  }
}
