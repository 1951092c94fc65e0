import { MAX_BATCH_BYTES } from './limits';

/** The events that travel in one notice: the first that fit, and a count of the rest. */
export class EventBatch {
  readonly lines: string[] = [];
  bytes = 0;
  omitted = 0;

  get count(): number {
    return this.lines.length + this.omitted;
  }

  add(line: string): void {
    const bytes = this.bytes + Buffer.byteLength(line) + 1;
    // A short line never overtakes one that was left out, so what is shown has no gaps.
    if (this.omitted > 0 || bytes > MAX_BATCH_BYTES) {
      this.omitted += 1;
      return;
    }
    this.lines.push(line);
    this.bytes = bytes;
  }
}
