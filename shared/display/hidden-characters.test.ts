import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hasHiddenCharacters, revealHiddenCharacters } from './hidden-characters';

it.each([
  ['a\rb', 'a‹CR›b'],
  ['\u001b[2K', '‹ESC›[2K'],
  ['a\u202eb', 'a‹U+202E›b'],
  ['r\u200bm', 'r‹U+200B›m'],
  ['rm\u00a0-rf', 'rm‹U+00A0›-rf'],
  ['\u3164\u{e0041}', '‹U+3164›‹U+E0041›'],
])('names what is hidden in %j', (text, shown) => {
  expect(revealHiddenCharacters(text)).toBe(shown);
});

it('leaves spaces, tabs, newlines and every script alone', () => {
  expect(hasHiddenCharacters('echo\t"é 日本 שלום 🐢"\n')).toBe(false);
});

it('leaves nothing hidden in any text, and changes none that hides nothing', () => {
  const codeUnit = fc.nat(0xffff).map((code) => String.fromCharCode(code));
  const unit = fc.oneof(
    codeUnit,
    fc.string({ unit: 'binary-ascii' }),
    fc.string({ unit: 'binary' }),
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    const shown = revealHiddenCharacters(text);
    expect(hasHiddenCharacters(shown)).toBe(false);
    expect(shown === text).toBe(!hasHiddenCharacters(text));
  });
  fc.assert(property, { seed: 10, numRuns: 500 });
});
