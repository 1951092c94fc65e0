import { hasHiddenCharacters } from '@shared/display/hidden-characters';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explainCarrierEnd } from './carrier-failure';

const HOST = { name: 'build', destination: 'me@build-01' };

test('whatever a carrier says is quoted as one short, plain line', () => {
  const escapes = fc.constantFrom('\x1b[2J', '\x1b]0;', '\r', '\n', '\u202e', '\u2028', '🐢');
  const unit = fc.oneof(escapes, fc.string({ unit: 'binary', size: 'medium' }));
  const property = fc.property(fc.string({ unit, size: 'medium' }), (stderr) => {
    const { message } = explainCarrierEnd(HOST, { status: 255, stderr });
    expect(hasHiddenCharacters(message)).toBe(false);
    expect(message).toMatch(/^Could not reach Watchdeck on me@build-01.{0,400}$/u);
  });
  fc.assert(property, { seed: 10, numRuns: 200 });
});

test.each([
  ["/usr/bin/env: 'node': No such file or directory", 127, /needs Node.*--program '\/path/],
  ['env: node: No such file or directory', 127, /needs Node/],
  ['watchdeck: The operator has quit Watchdeck.', 1, /^On me@build-01: The operator has quit/],
  ["error: unknown command 'host'\nAdd --help for usage.", 1, /too old/],
])('%j is explained', (stderr, status, advice) => {
  expect(explainCarrierEnd(HOST, { status, stderr }).message).toMatch(advice);
});
