import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { awaitGreeting, GREETING } from './greeting';

test('whatever precedes the greeting and however it is cut, what follows is left whole', async () => {
  const chunkSize = fc.integer({ min: 1, max: 40 });
  const property = fc.asyncProperty(
    fc.uint8Array(),
    fc.nat(GREETING.length - 1),
    fc.uint8Array(),
    chunkSize,
    async (chatter, falseStart, rest, size) => {
      const greeting = Buffer.from(GREETING.slice(0, falseStart) + GREETING);
      const sent = Buffer.concat([chatter, greeting, rest]);
      const stream = new PassThrough();
      const outcome = awaitGreeting(stream);
      for (let at = 0; at < sent.length; at += size) stream.write(sent.subarray(at, at + size));
      expect(await outcome).toBe('greeted');
      expect(await buffer(stream.end())).toEqual(Buffer.from(rest));
    },
  );
  await fc.assert(property, { seed: 10, numRuns: 200 });
});
