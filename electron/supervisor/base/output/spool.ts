import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@shared/errors';
import { KIB, MIB } from '@shared/limits';
import { Emitter } from '../runtime/emitter';
import { OutputTotals } from './line-count';

/** Of `wanted` more bytes after `kept`, how many there is room for, and why where it is fewer. */
export type Allowance = (kept: number, wanted: number) => { bytes: number; refusal?: string };

export interface Room {
  bytes: number;
  /** Why there is no more. */
  refusal: string;
}

export function fixedAllowance(room: Room): Allowance {
  return (kept, wanted) =>
    kept + wanted <= room.bytes ? { bytes: wanted } : { ...room, bytes: room.bytes - kept };
}

/** Where a split execution keeps the ends of its two streams. */
export function samplesPath(spoolPath: string): string {
  return `${spoolPath}.streams`;
}

function copyContents(from: number, to: number): void {
  const buffer = Buffer.allocUnsafe(MIB);
  for (let offset = 0; ; offset += MIB) {
    const count = readSync(from, buffer, 0, MIB, offset);
    writeFileSync(to, buffer.subarray(0, count));
    if (count < MIB) return;
  }
}

/** Appends one execution's output to its file, up to a limit. */
export class Spool {
  readonly totals = new OutputTotals();
  readonly restored = new Emitter();
  readonly closed = new Emitter();
  /** Why output is no longer kept. */
  refusal: string | undefined;
  private descriptor: number | undefined;

  constructor(
    readonly path: string,
    private readonly limitBytes: number,
    private readonly allowance: Allowance = (_kept, bytes) => ({ bytes }),
  ) {}

  /** Gives the part that was kept. The write is synchronous, so a crash loses none of it. */
  append(bytes: Buffer): Buffer {
    if (this.refusal !== undefined) return bytes.subarray(0, 0);
    const wanted = Math.min(bytes.length, this.limitBytes - this.totals.bytes);
    const { bytes: room, refusal } = this.allowance(this.totals.bytes, wanted);
    let written = 0;
    try {
      while (written < room) written += writeSync(this.open(), bytes, written, room - written);
      if (room < bytes.length) {
        this.refusal =
          refusal ??
          `Its output passed the limit of ${this.limitBytes} bytes, and the rest was not kept.`;
      }
    } catch (error) {
      this.refusal = `Its output could no longer be stored (${messageOf(error)}), and the rest was not kept.`;
    }
    const kept = bytes.subarray(0, written);
    this.totals.add(kept);
    return kept;
  }

  /** Writes its file again where that was deleted, from the descriptor that still has the bytes. */
  restoreIfDeleted(): void {
    const deleted = this.descriptor;
    if (deleted === undefined || fstatSync(deleted).nlink > 0) return;
    this.descriptor = undefined;
    try {
      copyContents(deleted, this.open());
      this.restored.emit();
    } catch (error) {
      this.refusal = `Its output was deleted, and could not be stored again (${messageOf(error)}).`;
    } finally {
      closeSync(deleted);
    }
  }

  close(): void {
    this.restoreIfDeleted();
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
    this.closed.emit();
  }

  /** A command that prints nothing costs no file. */
  private open(): number {
    if (this.descriptor === undefined) {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      this.descriptor = openSync(this.path, 'a+', 0o600);
    }
    return this.descriptor;
  }
}

/** Up to `length` bytes of a raw spool; none where it has no file. */
export function readSpool(path: string, offset: number, length: number): Buffer {
  if (length <= 0) return Buffer.alloc(0);
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

/** Each line of a durable job takes a buffer this large, and larger ones bring on full collections. */
const CATCH_UP_BYTES = 64 * KIB;

/** Counts what another process, or an earlier supervisor, has added to a spool. */
export function catchUp(totals: OutputTotals, path: string): OutputTotals {
  for (;;) {
    const chunk = readSpool(path, totals.bytes, CATCH_UP_BYTES);
    totals.add(chunk);
    if (chunk.length < CATCH_UP_BYTES) return totals;
  }
}
