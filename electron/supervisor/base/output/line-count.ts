export const NEWLINE = 0x0a;
const FOUR_NEWLINES = 0x0a0a0a0a;
const LOW_BITS = 0x7f7f7f7f;

/** Tests four bytes at a time, since a call of `indexOf` for each short line costs more than the write. */
export function countNewlines(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const wholeWords = bytes.length & ~3;
  let count = 0;
  for (let index = 0; index < wholeWords; index += 4) {
    const difference = view.getInt32(index, true) ^ FOUR_NEWLINES;
    // Leaves the top bit of each byte that is zero, and then adds those bits up.
    const zeroBytes = ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
    count += Math.imul(zeroBytes >>> 7, 0x01010101) >>> 24;
  }
  for (let index = wholeWords; index < bytes.length; index += 1) {
    if (bytes[index] === NEWLINE) count += 1;
  }
  return count;
}

/** The size of a stream of bytes. A last line counts even with no newline. */
export class OutputTotals {
  bytes = 0;
  private newlines = 0;
  private endsMidLine = false;

  get lines(): number {
    return this.newlines + Number(this.endsMidLine);
  }

  add(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    this.bytes += chunk.length;
    this.newlines += countNewlines(chunk);
    this.endsMidLine = chunk.at(-1) !== NEWLINE;
  }
}
