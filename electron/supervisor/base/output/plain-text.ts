// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { MASK_FILLER } from '../masking/masker';

const NEEDS_RENDERING = /[\x08\x1b]|\r(?!\n)/;
/** A control sequence, a string sequence such as a title or a link, another escape, or a move. */
const TOKEN =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]?|[\x08\r\n]/g;
/** Keeps `ESC [ 999999999 C` from allocating what it asks for. */
const MAX_MOVE = 200;
/** A few milliseconds of copying. Real progress displays stay far below it. */
const MAX_WORK = 20_000_000;
/** What an empty row costs, in the same measure. */
const ROW_WORK = 50;

/** Lines of unlimited width, and a cursor. */
class Page {
  readonly lines = [''];
  /** How many characters its lines were copied for, which crafted output can make very many. */
  work = 0;
  private row = 0;
  private column = 0;

  private get line(): string {
    return this.lines[this.row] ?? '';
  }

  print(text: string): void {
    if (text === '') return;
    if (this.column === this.line.length) {
      this.lines[this.row] = this.line + text;
    } else {
      this.work += Math.max(this.column, this.line.length);
      const before = this.line.slice(0, this.column).padEnd(this.column);
      this.lines[this.row] = before + text + this.line.slice(this.column + text.length);
    }
    this.column += text.length;
  }

  control(character: string): void {
    if (character === '\n') this.moveTo(this.row + 1, 0);
    else if (character === '\r') this.column = 0;
    else if (character === '\x08') this.moveTo(this.row, this.column - 1);
  }

  sequence(parameter: number, final: string): void {
    const steps = Math.min(parameter || 1, MAX_MOVE);
    if (final === 'A') this.moveTo(this.row - steps, this.column);
    else if (final === 'B') this.moveTo(this.row + steps, this.column);
    else if (final === 'C') this.moveTo(this.row, this.column + steps);
    else if (final === 'D') this.moveTo(this.row, this.column - steps);
    else if (final === 'F') this.moveTo(this.row - steps, 0);
    else if (final === 'G') this.moveTo(this.row, steps - 1);
    else if (final === 'K') this.eraseInLine(parameter);
    else if (final === 'J' && parameter === 0) {
      this.eraseInLine(0);
      this.lines.length = this.row + 1;
    }
  }

  private eraseInLine(mode: number): void {
    this.work += Math.max(this.column, this.line.length);
    const after = ' '.repeat(this.column) + this.line.slice(this.column);
    this.lines[this.row] = mode === 0 ? this.line.slice(0, this.column) : mode === 1 ? after : '';
  }

  private moveTo(row: number, column: number): void {
    this.row = Math.max(0, row);
    this.column = Math.max(0, column);
    this.work += Math.max(0, this.row - this.lines.length) * ROW_WORK;
    while (this.lines.length <= this.row) this.lines.push('');
  }
}

function withoutMoves(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(TOKEN, (token) => (token === '\n' ? token : ''));
}

/**
 * What a person would read: no colours, and only the last state of a redrawn line. Where the moves
 * cost too much to follow, each drawing gets a line instead.
 */
export function plainText(raw: string): string {
  const text = raw.replaceAll(MASK_FILLER, '');
  if (!NEEDS_RENDERING.test(text)) return text;
  const page = new Page();
  let position = 0;
  for (const match of text.matchAll(TOKEN)) {
    if (page.work > MAX_WORK) return withoutMoves(text);
    const [token, parameters, final] = match;
    page.print(text.slice(position, match.index));
    position = match.index + token.length;
    if (final === undefined) page.control(token);
    else page.sequence(Number.parseInt(parameters ?? '', 10) || 0, final);
  }
  page.print(text.slice(position));
  // Overwriting can split a surrogate pair, and the round trip mends it.
  return Buffer.from(page.lines.join('\n')).toString();
}
