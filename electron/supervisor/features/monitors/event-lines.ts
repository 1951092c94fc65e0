import { StringDecoder } from 'node:string_decoder';
import { plainText } from '../../base/output/plain-text';
import { MAX_LINE_CHARS } from './limits';

export const TRUNCATION_MARKER = '… [line truncated]';
/** Leaves room for colour codes and surrogate pairs, and bounds a line that never ends. */
const MAX_HELD_UNITS = 8 * MAX_LINE_CHARS;

/** Cuts a stream of bytes into lines of readable text and bounded length. */
export class EventLines {
  private readonly decoder = new StringDecoder();
  private held = '';
  private hasOverflowed = false;

  /** `mask` sees each line before it is cut short. */
  constructor(private readonly mask: (line: string) => string = String) {}

  /** The lines that these bytes complete. Lazy, so that a flood can be left unread. */
  *push(bytes: Buffer): Generator<string> {
    const text = this.decoder.write(bytes);
    let start = 0;
    for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
      this.hold(text.slice(start, end));
      start = end + 1;
      yield this.take();
    }
    this.hold(text.slice(start));
  }

  /** The last line, where no newline ended it. */
  end(): string | undefined {
    this.hold(this.decoder.end());
    return this.held === '' ? undefined : this.take();
  }

  private hold(text: string): void {
    const room = MAX_HELD_UNITS - this.held.length;
    this.hasOverflowed ||= text.length > room;
    this.held += text.slice(0, room);
  }

  private take(): string {
    // A cursor movement can draw on further rows, and an event is one line.
    const line = this.mask(plainText(this.held.replace(/\r$/, '')).replaceAll('\n', ' '));
    const characters = [...line];
    const isCut = this.hasOverflowed || characters.length > MAX_LINE_CHARS;
    this.held = '';
    this.hasOverflowed = false;
    return isCut ? characters.slice(0, MAX_LINE_CHARS).join('') + TRUNCATION_MARKER : line;
  }
}
