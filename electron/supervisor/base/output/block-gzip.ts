import type { FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { KIB } from '@shared/limits';

/*
 * An ordinary gzip file that can also be read from the middle. Each block is a member of its own,
 * and an empty first member lists them in its extra field: the raw size, then each member's size.
 * zlib's asynchronous calls do their work on the thread pool.
 */

/** Part of the storage format. */
export const BLOCK_BYTES = 256 * KIB;

const MEMBER_START = Buffer.from([0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff]);
const EMPTY_MEMBER_END = Buffer.from([3, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
const SUBFIELD_ID = 'WD';
const SUBFIELD_HEADER_BYTES = 4;
const TABLE_START = MEMBER_START.length + 2 + SUBFIELD_HEADER_BYTES;
const ENTRY_BYTES = 4;
const MAX_INDEX_BYTES = 4 * KIB;
/** With room for a whole block, zlib answers in one trip to the thread pool. */
const ONE_BLOCK = { chunkSize: BLOCK_BYTES + KIB };

const deflate = promisify(gzip);
const inflate = promisify(gunzip);

export interface BlockIndex {
  rawBytes: number;
  /** Where each block's member starts, and last where the file ends. */
  starts: number[];
}

function indexMember(rawBytes: number, memberSizes: number[]): Buffer {
  const entries = [rawBytes, ...memberSizes];
  const tableBytes = entries.length * ENTRY_BYTES;
  const member = Buffer.alloc(TABLE_START + tableBytes + EMPTY_MEMBER_END.length);
  let position = MEMBER_START.copy(member);
  position = member.writeUInt16LE(SUBFIELD_HEADER_BYTES + tableBytes, position);
  position += member.write(SUBFIELD_ID, position);
  position = member.writeUInt16LE(tableBytes, position);
  for (const entry of entries) position = member.writeUInt32LE(entry, position);
  EMPTY_MEMBER_END.copy(member, position);
  return member;
}

export async function readRange(file: FileHandle, offset: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, offset);
  return buffer.subarray(0, bytesRead);
}

async function writeWhole(file: FileHandle, bytes: Buffer, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

/** Compresses the first `rawBytes` of `source`, and says whether it took less than `maxBytes`. */
export async function writeBlocks(
  source: FileHandle,
  target: FileHandle,
  { rawBytes, maxBytes }: { rawBytes: number; maxBytes: number },
  signal: AbortSignal,
): Promise<boolean> {
  const sizes = new Array<number>(Math.ceil(rawBytes / BLOCK_BYTES)).fill(0);
  let position = indexMember(rawBytes, sizes).length;
  for (const block of sizes.keys()) {
    signal.throwIfAborted();
    const length = Math.min(BLOCK_BYTES, rawBytes - block * BLOCK_BYTES);
    const raw = await readRange(source, block * BLOCK_BYTES, length);
    if (raw.length < length) throw new Error('the file shrank while it was compressed');
    const member = await deflate(raw, ONE_BLOCK);
    if (position + member.length >= maxBytes) return false;
    await writeWhole(target, member, position);
    sizes[block] = member.length;
    position += member.length;
  }
  await writeWhole(target, indexMember(rawBytes, sizes), 0);
  return true;
}

export async function readIndex(file: FileHandle): Promise<BlockIndex> {
  const head = await readRange(file, 0, MAX_INDEX_BYTES);
  const idStart = TABLE_START - SUBFIELD_HEADER_BYTES;
  if (head.toString('latin1', idStart, idStart + SUBFIELD_ID.length) !== SUBFIELD_ID) {
    throw new Error('it has no index of blocks');
  }
  const tableEnd = TABLE_START + head.readUInt16LE(idStart + SUBFIELD_ID.length);
  let start = tableEnd + EMPTY_MEMBER_END.length;
  const starts = [start];
  for (let entry = TABLE_START + ENTRY_BYTES; entry < tableEnd; entry += ENTRY_BYTES) {
    start += head.readUInt32LE(entry);
    starts.push(start);
  }
  return { rawBytes: head.readUInt32LE(TABLE_START), starts };
}

/** Rejects where the block fails its checksum. */
export async function readBlock(
  file: FileHandle,
  { starts }: BlockIndex,
  block: number,
): Promise<Buffer> {
  const [start, end] = starts.slice(block, block + 2);
  if (start === undefined || end === undefined) throw new Error(`it has no block ${block}`);
  const member = await readRange(file, start, end - start);
  if (member.length < end - start) throw new Error('it is cut short');
  return inflate(member, { ...ONE_BLOCK, maxOutputLength: BLOCK_BYTES });
}
