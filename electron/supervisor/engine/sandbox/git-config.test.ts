import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGitConfig } from './git-config';

test.each([
  '[core]\n\thooksPath = .husky/_\n',
  '[CORE] HooksPath=hooks # a comment\n',
  '[core]\r\n  hookspath = "with # and ; inside" ; a comment\r\n',
  '[remote "a]b"]\n url = x\n[core]\n hooksPath = long/\\\nline\n',
  '[core]\n# hooksPath = no\n hooksPath = a\\"b\\\\c\n[other]\n hooksPath = no\n',
])('reads %j as git does', (text) => {
  const expected = execFileSync('git', ['config', '--file', '-', '--get-all', 'core.hooksPath'], {
    input: text,
    encoding: 'utf8',
  });
  const found = parseGitConfig(text).filter(({ name }) => name === 'core.hookspath');
  expect(found.map(({ value }) => `${value}\n`).join('')).toBe(expected);
});

test('reads generated files as git does', () => {
  const piece = fc.constantFrom(
    'a',
    ' ',
    '=',
    '[b]',
    '" #;"',
    '\\\\',
    '\\"',
    '\\t',
    '\\\n',
    '\\\r\n',
  );
  const comment = fc.constantFrom('', ' # "', '; ends in \\', '#[other]');
  const statement = fc.oneof(
    fc.constantFrom('', '[Core]', '[include] ', '[a][core]', '[remote "x\\"]"]'),
    fc.string({ unit: piece }).map((value) => `\thooksPath = ${value}`),
    fc.string({ unit: piece }).map((value) => `[b] [core] Path=${value}`),
  );
  const line = fc.tuple(statement, comment, fc.constantFrom('\n', '\r\n'));
  const property = fc.property(fc.array(line, { minLength: 8 }), (lines) => {
    const input = `[first]\n${lines.flat().join('')}`;
    const listed = execFileSync('git', ['config', '--file', '-', '--list'], { input });
    const found = parseGitConfig(input).map(({ name, value }) => `${name}=${value}\n`);
    expect(found.join('')).toBe(listed.toString().replaceAll('remote.x"].', 'remote.'));
  });
  fc.assert(property, { seed: 10, numRuns: 40, endOnFailure: true });
});
