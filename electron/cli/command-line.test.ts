import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine } from './command-line';

test('bash makes the same words again, whatever they hold', () => {
  const unit = fc.oneof(fc.constantFrom(...'\'"\\ \n*~#={},$'), fc.string({ unit: 'grapheme' }));
  const words = fc.sample(fc.string({ unit, maxLength: 4 }), { seed: 10, numRuns: 500 });
  const line = commandLine(['printf', '%s\\0', ...words]);
  const printed = execFileSync('/bin/bash', ['--restricted', '--norc', '-c', line], {
    env: { PATH: '/none' },
    encoding: 'utf8',
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});
