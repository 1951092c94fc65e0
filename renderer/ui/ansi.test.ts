import fc from 'fast-check';
import { expect, it } from 'vitest';
import { plainOutput, styleOutput } from './ansi';

const textOf = (output: string) =>
  styleOutput(output)
    .map((run) => run.text)
    .join('');

it("draws named colours in the theme's own", () => {
  expect(styleOutput('\u001b[31mred\u001b[0m plain')).toMatchObject([
    { text: 'red', style: { color: 'var(--ansi-red)' } },
    { text: ' plain', style: undefined },
  ]);
});

it('keeps the hue of any other colour', () => {
  expect(styleOutput('\u001b[38;5;196mx')[0].style.color).toContain('rgb(255,0,0)');
  expect(styleOutput('\u001b[38;2;1;2;3mx')[0].style.color).toContain('rgb(1, 2, 3)');
});

it('cannot be made to conceal text', () => {
  expect(styleOutput('\u001b[8msecret')).toMatchObject([{ text: 'secret', style: {} }]);
  expect(textOf('kept\u001b[2J\u001b[1A\u001b[2K too')).toBe('kept too');
});

it('keeps only the label of a link, and nothing of a title or a clipboard write', () => {
  const link = '\u001b]8;;https://example.com\u0007label\u001b]8;;\u001b\\';
  expect(textOf(`\u001b]0;title\u0007${link}\u001b]52;c;eA==\u0007`)).toBe('label');
});

it('shows the last drawing of a progress bar, and CRLF as a line end', () => {
  expect(textOf('10%\r50%\r100%\r\ndone\r\n')).toBe('100%\ndone\n');
});

it('lets no control character through, and reads the same with no colours', () => {
  const piece = fc.constantFrom(
    '\u001b',
    '[',
    ']',
    '31',
    ';',
    'm',
    '\u0007',
    '\r',
    '\u202e',
    'a',
    '\\',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      expect(textOf(pieces.join(''))).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
      expect(plainOutput(pieces.join(''))).toBe(textOf(pieces.join('')));
    }),
    { seed: 5, numRuns: 2000 },
  );
});
