import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { asInput, type ToolInput } from './tool-input';

const NEWLINE = 0x0a;
/** More than this between two looks is skipped, which costs only a count of tokens. */
const MAX_READ_BYTES = 16 * 1024 * 1024;

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

function parseLine(line: string): ToolInput[] {
  try {
    return [asInput(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** Reads what a client appends to its own record of a conversation, one JSON object a line. */
export class JsonLines {
  private offset: number;

  constructor(
    readonly path: string,
    from: 'start' | 'end',
  ) {
    this.offset = from === 'end' ? sizeOf(path) : 0;
  }

  /** The whole lines that have come since the last call. */
  read(): ToolInput[] {
    const size = sizeOf(this.path);
    if (size <= this.offset) return [];
    const start = Math.max(this.offset, size - MAX_READ_BYTES);
    const bytes = Buffer.alloc(size - start);
    try {
      const descriptor = openSync(this.path, 'r');
      try {
        readSync(descriptor, bytes, 0, bytes.length, start);
      } finally {
        closeSync(descriptor);
      }
    } catch {
      return [];
    }
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    this.offset = start + end;
    return bytes.toString('utf8', 0, end).split('\n').filter(Boolean).flatMap(parseLine);
  }
}
