import { randomBytes } from 'node:crypto';
import { MIB } from '@shared/limits';

/** An expression's printed value, or what it threw. */
export interface EvalResult {
  kind: 'value' | 'error';
  text: string;
}

/** An evaluator cuts a longer value. */
export const MAX_VALUE_CHARS = MIB;
/** Holds the longest value in base64. */
const MAX_LINE_BYTES = 8 * MIB;
const NEWLINE = 0x0a;

/** Starts the line that carries a result. It is new each time, so that no output holds it. */
export function newMarker(): string {
  return `@watchdeck-${randomBytes(12).toString('hex')}:`;
}

export function encodeResult({ kind, text }: EvalResult): string {
  return `${kind}:${Buffer.from(text).toString('base64')}`;
}

export function decodeResult(line: string): EvalResult {
  const [kind, base64 = ''] = line.split(':');
  const text = Buffer.from(base64, 'base64').toString();
  return { kind: kind === 'value' ? 'value' : 'error', text };
}

/**
 * Takes the marked line out of a stream. A result travels in the same pipe as the output, which
 * crosses any sandbox, and proves that all output before it has arrived.
 */
export class MarkedStream {
  /** The rest of the marked line, once it is complete. */
  line: string | undefined;
  private readonly marker: Buffer;
  private held: Buffer = Buffer.alloc(0);
  private isInLine = false;

  constructor(
    marker: string,
    private readonly pass: (bytes: Buffer) => void,
  ) {
    this.marker = Buffer.from(marker);
  }

  push(bytes: Buffer): void {
    this.held = Buffer.concat([this.held, bytes]);
    if (!this.isInLine) this.findMarker();
    if (!this.isInLine) return;
    const end = this.held.indexOf(NEWLINE);
    if (end === -1 && this.held.length <= MAX_LINE_BYTES) return;
    this.isInLine = false;
    if (end !== -1) this.line = this.held.toString('latin1', 0, end).trim();
    this.held = this.held.subarray(end + 1);
    this.end();
  }

  /** Passes on what was held back in case it began the marker. */
  end(): void {
    if (!this.isInLine) this.release(this.held.length);
  }

  private findMarker(): void {
    const { held, marker } = this;
    const start = held.indexOf(marker);
    if (start !== -1) {
      this.release(start);
      this.held = this.held.subarray(marker.length);
      this.isInLine = true;
      return;
    }
    // The marker's first byte occurs in it only once.
    const last = held.lastIndexOf(marker.subarray(0, 1));
    const mayBegin = last !== -1 && marker.indexOf(held.subarray(last)) === 0;
    this.release(mayBegin ? last : held.length);
  }

  private release(length: number): void {
    const bytes = this.held.subarray(0, length);
    this.held = this.held.subarray(length);
    if (length > 0) this.pass(bytes);
  }
}
