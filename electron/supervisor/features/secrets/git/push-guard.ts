import { Transform, type TransformCallback } from 'node:stream';
import { MIB } from '@shared/limits';
import type { Outside } from '../outside-program';
import { Refusal } from '../use-log';
import { descendsFrom } from './ancestry';

const LENGTH_DIGITS = 4;
const MAX_LIST_BYTES = 4 * MIB;
const UPDATE = /^([\da-f]{40}|[\da-f]{64}) ([\da-f]{40}|[\da-f]{64}) ([^\0\n]+)/i;
const NO_OBJECT = /^0+$/;
const ASKS_EACH_TIME =
  'That needs a card of its own: say so in the `git push` line, as with --force or --delete.';

/** The lines before the first flush packet, or undefined while more must come. */
function readList(bytes: Buffer): string[] | undefined {
  const lines: string[] = [];
  for (let at = 0; at + LENGTH_DIGITS <= bytes.length; ) {
    const digits = bytes.toString('latin1', at, at + LENGTH_DIGITS);
    if (digits === '0000') return lines;
    const length = /^[\da-f]{4}$/i.test(digits) ? Number.parseInt(digits, 16) : 0;
    if (length <= LENGTH_DIGITS) throw new Refusal("What it sent is not git's protocol.");
    lines.push(bytes.toString('utf8', at + LENGTH_DIGITS, at + length));
    at += length;
  }
  return undefined;
}

/** Holds a push back until its list of updates is known to delete and rewrite nothing. */
export class PushGuard extends Transform {
  private held: Buffer | undefined = Buffer.alloc(0);

  constructor(
    /** The folders from which the command may be pushing. */
    private readonly folders: readonly string[],
    private readonly outside: Outside,
  ) {
    super();
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    if (this.held === undefined) done(null, chunk);
    else this.inspect(Buffer.concat([this.held, chunk])).then(() => done(), done);
  }

  private async inspect(bytes: Buffer): Promise<void> {
    this.held = bytes;
    const lines = readList(bytes);
    if (lines === undefined) {
      if (bytes.length > MAX_LIST_BYTES) throw new Refusal('Its list of updates is over 4 MiB.');
      return;
    }
    for (const line of lines.filter((each) => !each.startsWith('shallow '))) await this.check(line);
    this.held = undefined;
    this.push(bytes);
  }

  private async check(line: string): Promise<void> {
    const [, before, after, ref] = UPDATE.exec(line) ?? [];
    if (!before || !after || !ref)
      throw new Refusal('It is no plain list of updates. A signed push is not supported.');
    if (NO_OBJECT.test(after)) throw new Refusal(`It would delete ${ref}. ${ASKS_EACH_TIME}`);
    if (NO_OBJECT.test(before)) return;
    if (!ref.startsWith('refs/tags/') && (await this.isAncestor(before, after))) return;
    throw new Refusal(`It would rewrite ${ref}. ${ASKS_EACH_TIME}`);
  }

  private async isAncestor(before: string, after: string): Promise<boolean> {
    for (const folder of this.folders) {
      if (await descendsFrom(after, before, folder, this.outside)) return true;
    }
    return false;
  }
}
