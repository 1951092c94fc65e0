/// <reference lib="es2024.arraybuffer" />
import type { ServerResponse } from 'node:http';
import { Writable } from 'node:stream';
import { KIB, MIB } from '@shared/limits';
import type { EchoFilter } from './echo-filter';

/** Most answers are small, so an answer's batches start small and grow while it fills them. */
const FIRST_BATCH_BYTES = 64 * KIB;
const MAX_BATCH_BYTES = MIB;

/**
 * Frees a piece that nothing else refers to. Left to the collector, each piece of a download lands
 * on fresh pages, and those faults cost more than both ciphers.
 */
export function freePiece(piece: Buffer): void {
  const { buffer } = piece;
  if (buffer instanceof ArrayBuffer && buffer.byteLength === piece.length) buffer.transfer(0);
}

/**
 * Takes an answer's body, which TLS gives in pieces of 16 KiB, and passes it on through the filter.
 * It fills one buffer while the other is being sent, and holds nothing back once the server pauses.
 */
export class AnswerWriter extends Writable {
  private filling = Buffer.allocUnsafe(0);
  private spare = Buffer.allocUnsafe(0);
  private filled = 0;
  private batchBytes = FIRST_BATCH_BYTES;
  private isSending = false;
  /** What waits for room in the buffer. */
  private resume: (() => void) | undefined;

  constructor(
    private readonly response: ServerResponse,
    private readonly filter: EchoFilter,
  ) {
    super();
    response.once('close', () => this.destroy());
  }

  override _write(piece: Buffer, encoding: BufferEncoding, done: () => void): void {
    if (this.filled === 0) {
      const wanted = Math.max(this.batchBytes, piece.length);
      if (this.filling.length < wanted) this.filling = Buffer.allocUnsafeSlow(wanted);
      setImmediate(() => this.send());
    } else if (this.filled + piece.length > this.filling.length) {
      this.batchBytes = Math.min(2 * this.batchBytes, MAX_BATCH_BYTES);
      this.resume = () => this._write(piece, encoding, done);
      return;
    }
    this.filled += piece.copy(this.filling, this.filled);
    freePiece(piece);
    done();
  }

  override _final(done: () => void): void {
    if (this.filled > 0) {
      this.resume = () => this._final(done);
      return;
    }
    this.response.end(this.filter.rest());
    done();
  }

  /** A body that was cut off must not look whole to the command. */
  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.response.writableEnded) this.response.destroy();
    done(error);
  }

  private send(): void {
    if (this.isSending || this.filled === 0 || this.destroyed) return;
    const batch = this.filling.subarray(0, this.filled);
    [this.filling, this.spare] = [this.spare, this.filling];
    this.filled = 0;
    this.isSending = true;
    this.response.write(this.filter.pass(batch), () => {
      this.isSending = false;
      this.send();
    });
    const { resume } = this;
    this.resume = undefined;
    resume?.();
  }
}
