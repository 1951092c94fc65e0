import { readFileSync, writeFileSync } from 'node:fs';
import { KIB } from '@shared/limits';
import type { ByteRange } from '../../base/output/excerpt';
import { samplesPath } from '../../base/output/spool';
import type { OutputStream } from '../../base/process/launch-spec';

/** What is kept of each end. It is more than a result holds, as redraws and colours collapse. */
const HALF = 64 * KIB;

interface Sample {
  head: Buffer;
  /** The last bytes after the head. */
  tail: Buffer;
  total: number;
}

type SavedSample = { head: string; tail: string; total: number };

function emptySample(): Sample {
  return { head: Buffer.alloc(0), tail: Buffer.alloc(0), total: 0 };
}

/** The two ends of stdout and of stderr, apart. The spool has all of both, but mixed. */
export class StreamSamples {
  private readonly samples = { stdout: emptySample(), stderr: emptySample() };

  /** Undefined where they were never saved, as after a crash. */
  static load(spoolPath: string): StreamSamples | undefined {
    let saved: Record<OutputStream, SavedSample>;
    try {
      saved = JSON.parse(readFileSync(samplesPath(spoolPath), 'utf8'));
    } catch {
      return undefined;
    }
    const loaded = new StreamSamples();
    for (const stream of ['stdout', 'stderr'] as const) {
      const { head, tail, total } = saved[stream];
      loaded.samples[stream] = {
        head: Buffer.from(head, 'base64'),
        tail: Buffer.from(tail, 'base64'),
        total,
      };
    }
    return loaded;
  }

  /** All of a spool as stdout, for where the streams can no longer be told apart. */
  static async ofMixed(
    total: number,
    read: (offset: number, length: number) => Promise<Buffer>,
  ): Promise<StreamSamples> {
    const mixed = new StreamSamples();
    const tailStart = Math.max(HALF, total - HALF);
    const [head, tail] = await Promise.all([read(0, HALF), read(tailStart, HALF)]);
    if (head.length > 0) mixed.samples.stdout = { head, tail, total };
    return mixed;
  }

  add(stream: OutputStream, bytes: Buffer): void {
    const sample = this.samples[stream];
    const forHead = Math.min(bytes.length, HALF - sample.head.length);
    if (forHead > 0) sample.head = Buffer.concat([sample.head, bytes.subarray(0, forHead)]);
    const forTail = bytes.subarray(Math.max(forHead, bytes.length - HALF));
    const stays = sample.tail.subarray(Math.max(0, sample.tail.length + forTail.length - HALF));
    sample.tail = Buffer.concat([stays, forTail]);
    sample.total += bytes.length;
  }

  /** A stream of which only the two ends can be read. */
  range(stream: OutputStream): ByteRange {
    const { head, tail, total } = this.samples[stream];
    const ends = Buffer.concat([head, tail]);
    const read = (offset: number, length: number): Buffer => {
      const start = offset < head.length ? offset : offset - (total - ends.length);
      return ends.subarray(start, start + length);
    };
    const keptAtEachEnd = total > ends.length ? Math.min(head.length, tail.length) : undefined;
    return { read, start: 0, end: total, growing: false, keptAtEachEnd };
  }

  save(spoolPath: string): void {
    const { stdout, stderr } = this.samples;
    if (stdout.total + stderr.total === 0) return;
    const encode = ({ head, tail, total }: Sample): SavedSample => ({
      head: head.toString('base64'),
      tail: tail.toString('base64'),
      total,
    });
    try {
      const saved = JSON.stringify({ stdout: encode(stdout), stderr: encode(stderr) });
      writeFileSync(samplesPath(spoolPath), saved, { mode: 0o600 });
    } catch {
      // On a full disk the spool still has the output, and results then say that it is mixed.
    }
  }
}
