import { SerializeAddon } from '@xterm/addon-serialize';
import type { ScreenPeer } from '../../base/output/screen';
import { Screen } from '../../base/output/screen';

/** The serializer leaves out the cursor's visibility and the encoding of mouse reports. */
const UNSERIALIZED_MODES = [25, 1006];
const RESTORED_SCROLLBACK_LINES = 1000;
const FULL_RESET = '\u001bc';

/** What a client shows around its cursor, which is where its prompt is. */
export interface PromptView {
  /** The rows of the screen. */
  rows: string[];
  cursorRow: number;
  cursorColumn: number;
  /** What follows the cursor in its row, without faint text such as a placeholder. */
  afterCursor: string;
}

/** The screen of a client's terminal UI, which can be drawn again on another terminal. */
export class ClientScreen extends Screen {
  private readonly serializer = new SerializeAddon();
  private readonly modes = new Map<number, 'h' | 'l'>();

  constructor(peer: ScreenPeer) {
    super(peer);
    this.terminal.loadAddon(this.serializer);
    for (const final of ['h', 'l'] as const) {
      this.terminal.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of UNSERIALIZED_MODES)
          if (modes.includes(mode)) this.modes.set(mode, final);
        return false;
      });
    }
  }

  /** A terminal UI turns this on as it starts, and a paste is safe only while it is. */
  get takesPastes(): boolean {
    return this.terminal.modes.bracketedPasteMode;
  }

  /** The sequences that make another terminal look like this one. */
  redraw(): string {
    const modes = [...this.modes].map(([mode, final]) => `\u001b[?${mode}${final}`);
    const content = this.serializer.serialize({ scrollback: RESTORED_SCROLLBACK_LINES });
    return [FULL_RESET, content, ...modes].join('');
  }

  text(): string {
    return this.linesFrom(this.terminal.buffer.active.baseY).join('\n').trim();
  }

  promptView(): PromptView {
    const { active } = this.terminal.buffer;
    const rows = Array.from(
      { length: this.terminal.rows },
      (_, row) => active.getLine(active.baseY + row)?.translateToString(true) ?? '',
    );
    const line = active.getLine(active.baseY + active.cursorY);
    const cells = Array.from({ length: line?.length ?? 0 }, (_, column) => line?.getCell(column));
    const shown = cells
      .slice(active.cursorX)
      .map((cell) => (cell?.isDim() ? ' ' : cell?.getChars() || ' '));
    return {
      rows,
      cursorRow: active.cursorY,
      cursorColumn: active.cursorX,
      afterCursor: shown.join(''),
    };
  }
}
