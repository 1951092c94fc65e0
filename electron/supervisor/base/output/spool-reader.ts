import { type FileHandle, open } from 'node:fs/promises';
import { messageOf, WatchdeckError } from '@shared/errors';
import { BLOCK_BYTES, type BlockIndex, readBlock, readIndex, readRange } from './block-gzip';

/** One execution's bytes, however they are stored. It keeps its file until it is closed. */
export interface SpoolReader {
  readonly size: number;
  /** Fewer bytes than asked for only at the end. */
  read(offset: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

export const EMPTY_SPOOL: SpoolReader = {
  size: 0,
  read: async () => Buffer.alloc(0),
  close: async () => {},
};

export function compressedPath(rawPath: string): string {
  return `${rawPath}.gz`;
}

class RawReader implements SpoolReader {
  constructor(
    private readonly file: FileHandle,
    readonly size: number,
  ) {}

  read(offset: number, length: number): Promise<Buffer> {
    return readRange(this.file, offset, Math.max(0, Math.min(length, this.size - offset)));
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

function damaged(path: string, cause: unknown): WatchdeckError {
  const message = `${path} is damaged (${messageOf(cause)}). Restore it from a backup, or remove it with "watchdeck cleanup".`;
  return new WatchdeckError('output_damaged', message);
}

class CompressedReader implements SpoolReader {
  private latest: { block: number; bytes: Promise<Buffer> } | undefined;

  constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    private readonly index: BlockIndex,
    readonly size: number,
  ) {}

  async read(offset: number, length: number): Promise<Buffer> {
    const end = Math.min(offset + length, this.size);
    const parts: Promise<Buffer>[] = [];
    for (let start = offset; start < end; start += BLOCK_BYTES - (start % BLOCK_BYTES)) {
      const within = start % BLOCK_BYTES;
      const block = this.inflated(Math.floor(start / BLOCK_BYTES));
      parts.push(block.then((bytes) => bytes.subarray(within, within + end - start)));
    }
    const [first = Buffer.alloc(0), ...rest] = await Promise.all(parts);
    return rest.length === 0 ? first : Buffer.concat([first, ...rest]);
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private inflated(block: number): Promise<Buffer> {
    if (this.latest?.block !== block) {
      const bytes = readBlock(this.file, this.index, block).catch((error: unknown) => {
        throw damaged(this.path, error);
      });
      this.latest = { block, bytes };
    }
    return this.latest.bytes;
  }
}

export async function openIfPresent(path: string): Promise<FileHandle | undefined> {
  try {
    return await open(path, 'r');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/**
 * Reads at most the first `maxBytes`; undefined where there is no file. The raw file goes only once
 * the compressed one is there, so trying them in this order cannot miss both.
 */
export async function openSpool(
  rawPath: string,
  maxBytes: number,
): Promise<SpoolReader | undefined> {
  const raw = await openIfPresent(rawPath);
  if (raw !== undefined) return new RawReader(raw, Math.min(maxBytes, (await raw.stat()).size));
  const path = compressedPath(rawPath);
  const file = await openIfPresent(path);
  if (file === undefined) return undefined;
  try {
    const index = await readIndex(file);
    return new CompressedReader(path, file, index, Math.min(maxBytes, index.rawBytes));
  } catch (error) {
    await file.close();
    throw damaged(path, error);
  }
}
