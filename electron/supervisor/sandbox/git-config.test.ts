import { execFileSync } from 'node:child_process';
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
