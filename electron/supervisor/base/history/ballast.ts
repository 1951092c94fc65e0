import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '@shared/limits';
import { freeBytes } from '../runtime/disk-space';

const BALLAST_BYTES = 4 * MIB;
const RELEASE_BELOW_BYTES = MIB;
const RESTORE_ABOVE_BYTES = 4 * BALLAST_BYTES;

/**
 * A file that only takes up space. Where another program fills the disk, deleting it lets the last
 * endings and decisions be written.
 */
export class Ballast {
  private readonly path: string;
  private isHeld: boolean;

  constructor(private readonly folder: string) {
    this.path = join(folder, 'ballast');
    this.isHeld = existsSync(this.path);
  }

  adjust(): void {
    const free = freeBytes(this.folder);
    if (this.isHeld && free < RELEASE_BELOW_BYTES) this.release();
    else if (!this.isHeld && free > RESTORE_ABOVE_BYTES) this.restore();
  }

  private release(): void {
    this.isHeld = false;
    rmSync(this.path, { force: true });
  }

  private restore(): void {
    // One try is all: a write that fails here must not be repeated before every transaction.
    this.isHeld = true;
    try {
      // Random, as a file system that compresses would store zeros in no space.
      writeFileSync(this.path, randomBytes(BALLAST_BYTES), { mode: 0o600 });
    } catch {
      rmSync(this.path, { force: true });
    }
  }
}
