import { BLOCK_BYTES } from './block-gzip';
import { countNewlines, NEWLINE } from './line-count';
import type { SpoolReader } from './spool-reader';

/** Turns line numbers into offsets and back. A spool only grows, so what was counted stays true. */
export class LineIndex {
  /** How many newlines come before each block. */
  private readonly newlinesBefore = [0];

  /** Where line number `line` starts, from 1; the spool's size where it has no such line. */
  async offsetOf(reader: SpoolReader, line: number): Promise<number> {
    const newlines = line - 1;
    if (newlines === 0) return 0;
    await this.countUntil(reader, (_block, counted) => counted >= newlines);
    const block = this.newlinesBefore.findLastIndex((counted) => counted < newlines);
    const bytes = await reader.read(block * BLOCK_BYTES, BLOCK_BYTES);
    let start = 0;
    for (let left = newlines - (this.newlinesBefore[block] ?? 0); left > 0; left -= 1) {
      start = bytes.indexOf(NEWLINE, start) + 1;
      if (start === 0) return reader.size;
    }
    return block * BLOCK_BYTES + start;
  }

  /** The number of the line that holds this byte. */
  async lineAt(reader: SpoolReader, offset: number): Promise<number> {
    const wanted = Math.floor(offset / BLOCK_BYTES);
    await this.countUntil(reader, (block) => block >= wanted);
    const before = await reader.read(wanted * BLOCK_BYTES, offset % BLOCK_BYTES);
    return (this.newlinesBefore[wanted] ?? 0) + countNewlines(before) + 1;
  }

  /** One block at a time, so that the event loop keeps turning. */
  private async countUntil(
    reader: SpoolReader,
    isEnough: (block: number, newlinesBefore: number) => boolean,
  ): Promise<void> {
    for (;;) {
      const block = this.newlinesBefore.length - 1;
      const counted = this.newlinesBefore[block] ?? 0;
      if (isEnough(block, counted)) return;
      const bytes = await reader.read(block * BLOCK_BYTES, BLOCK_BYTES);
      if (bytes.length < BLOCK_BYTES) return;
      this.newlinesBefore[block + 1] = counted + countNewlines(bytes);
    }
  }
}
