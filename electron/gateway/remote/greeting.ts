import type { Readable } from 'node:stream';
import { KIB } from '@shared/limits';

/** The relay's first line. What comes before it is the chatter of the remote shell's profile. */
export const GREETING = 'watchdeck relay ready\n';

const MAX_CHATTER_BYTES = 64 * KIB;

/** Reads up to the end of the greeting, and leaves the stream paused just after it. */
export function awaitGreeting(stream: Readable): Promise<'greeted' | 'ended' | 'chatter'> {
  return new Promise((resolve) => {
    let seen = Buffer.alloc(0);
    const onData = (chunk: Buffer): void => {
      seen = Buffer.concat([seen, chunk]);
      const start = seen.indexOf(GREETING);
      if (start === -1 && seen.length <= MAX_CHATTER_BYTES) return;
      stream.off('data', onData).pause();
      if (start !== -1) stream.unshift(seen.subarray(start + GREETING.length));
      resolve(start === -1 ? 'chatter' : 'greeted');
    };
    stream.on('data', onData).once('close', () => resolve('ended'));
  });
}
