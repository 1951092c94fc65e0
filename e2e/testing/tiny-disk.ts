import { type ChildProcess, spawn } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '@shared/limits';
import { expect } from 'vitest';
import { Deck, WATCHDECK } from './deck';

const TINY_DISK_BYTES = 32 * MIB;

/** Its supervisor has a mount namespace of its own, in which one folder is a small tmpfs. */
export class TinyDiskDeck extends Deck {
  tinyFolder = this.places.state;

  override spawn(args: string[], cwd = this.workspace): ChildProcess {
    if (args[0] !== 'serve') return super.spawn(args, cwd);
    const { runtime } = this.places;
    for (const folder of [runtime, this.tinyFolder]) mkdirSync(folder, { recursive: true });
    const mounts = [
      ...['--dev-bind', '/', '/', '--size', String(TINY_DISK_BYTES), '--tmpfs', this.tinyFolder],
      ...['--bind', runtime, runtime],
    ];
    return spawn('bwrap', [...mounts, ...WATCHDECK, ...args], { cwd, env: this.env });
  }
}

/** As another program would, to the last byte. */
export function fillDisk(folder: string): void {
  const tooMuch = Buffer.alloc(TINY_DISK_BYTES + 1);
  expect(() => appendFileSync(join(folder, 'filler'), tooMuch)).toThrow('ENOSPC');
}
