import {
  closeSync,
  constants,
  fdatasyncSync,
  ftruncateSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { randomId } from '../../base/runtime/ids';
import { log } from '../../base/runtime/log';
import { PinnedFolder } from './pinned-folder';

const bytesSchema = z.base64().transform((text) => Buffer.from(text, 'base64'));
const recordSchema = z.object({ path: z.string(), before: bytesSchema, after: bytesSchema });

/** Blank lines cover the end of a longer old text, so one write leaves a whole configuration. */
function padded(before: Buffer, after: Buffer): Buffer {
  return Buffer.concat([after, Buffer.alloc(Math.max(0, before.length - after.length), '\n')]);
}

function overwrite(folder: PinnedFolder, name: string, before: Buffer, after: Buffer): void {
  const file = folder.open(name, constants.O_WRONLY | constants.O_CREAT);
  try {
    const bytes = padded(before, after);
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(file, bytes, done, bytes.length - done, done);
    }
    ftruncateSync(file, after.length);
    fdatasyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Whether only an interrupted write explains the file. Anything else is a later edit. */
function isPartlyWritten(present: Buffer, before: Buffer, after: Buffer): boolean {
  const written = padded(before, after);
  if (present.length < Math.min(before.length, after.length)) return false;
  return present.every((byte, at) => byte === written[at] || byte === before[at]);
}

/**
 * Writes git's configuration in place, since a rename would lift the read-only mount in every
 * running command. Each write is recorded first, so the next start can finish one that was cut off.
 */
export class ConfigWriter {
  constructor(private readonly records: string) {
    mkdirSync(records, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(records)) this.recover(join(records, name));
  }

  /** Does what git's rename of its lock file would. Throws where the file is no longer `before`. */
  async write(folder: PinnedFolder, name: string, before: Buffer, after: Buffer): Promise<void> {
    const record = join(this.records, randomId(12));
    const texts = { before: before.toString('base64'), after: after.toString('base64') };
    const text = JSON.stringify({ path: join(folder.path, name), ...texts });
    await writeFile(record, text, { flush: true, mode: 0o600 });
    if (!(folder.read(name) ?? Buffer.alloc(0)).equals(before)) {
      await rm(record);
      throw new Error('it was changed meanwhile');
    }
    // If this throws, the record stays for the next start.
    overwrite(folder, name, before, after);
    rmSync(folder.entry(`${name}.lock`), { force: true });
    rmSync(record);
  }

  private recover(record: string): void {
    try {
      const { path, before, after } = recordSchema.parse(JSON.parse(readFileSync(record, 'utf8')));
      using folder = new PinnedFolder(dirname(path));
      const name = basename(path);
      const present = folder.read(name) ?? Buffer.alloc(0);
      if (isPartlyWritten(present, before, after)) overwrite(folder, name, present, after);
      if (folder.read(`${name}.lock`)?.equals(after)) rmSync(folder.entry(`${name}.lock`));
    } catch (error) {
      // A record that was cut short comes from before its write began.
      log.warn("An interrupted write of git's configuration was not finished", error);
    }
    rmSync(record, { force: true });
  }
}
