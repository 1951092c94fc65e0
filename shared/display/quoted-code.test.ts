import { expect, it } from 'vitest';
import { splitQuotedCode } from './quoted-code';

it('finds each quoted part', () => {
  expect(splitQuotedCode('`ls -l` matches `ls *`.')).toEqual([
    '',
    'ls -l',
    ' matches ',
    'ls *',
    '.',
  ]);
});

it('leaves a sentence whole where a quoted command has backticks of its own', () => {
  const sentence = '`echo `id`` is computed.';
  expect(splitQuotedCode(sentence)).toEqual([sentence]);
});
