import { MIB } from '@shared/limits';
import { beforeAll, expect, test } from 'vitest';
import { analyze } from './analyze';
import { loadShellParser } from './parser';
import { spell } from './script';

beforeAll(loadShellParser);

function commandsOf(source: string): string[] {
  const { commands, unreadable } = analyze(source);
  expect(unreadable).toBeUndefined();
  return commands.filter(({ words }) => words.length > 0).map(({ words }) => spell(words));
}

test.each([
  ['a 1 && b 2 | c; d &', ['a 1', 'b 2', 'c', 'd']],
  [String.raw`g"i"t 'com'mi\t $'a b'`, ["git commit 'a b'"]],
  ['git com\\\nmit \\\n  -a', ['git commit -a']],
  ['git >log commit', ['git commit']],
  ['a && git 2>&1 commit', ['a', 'git commit']],
  ['echo $(a) <(b) "`c`"', ['a', 'b', 'c', 'echo $(a) <(b) `c`']],
  ['for f in *; do a; done; if b; then c; fi', ['a', 'b', 'c']],
  ['X=$(a) b', ['a', 'b']],
  ['cat <<END\n$(a)\nEND', ['cat', 'a']],
  ["cat <<'END' | b\n$(a) `a`\nEND", ['cat', 'b']],
  ['a # b', ['a']],
  ["python3 - <<'END' 2>&1 | tail\nprint(1)\nEND", ['python3 -', 'tail']],
  ['git commit -F - <<END && b\ntext\nEND', ['git commit -F -', 'b']],
  ['echo === a ===; b', ['echo === a ===', 'b']],
])('lists the simple commands of %j', (source, expected) => {
  expect(commandsOf(source)).toEqual(expected);
});

test.each([
  'env -u X A=1 git commit',
  'env -S "git commit"',
  'sudo -u me git commit',
  'timeout -s KILL 5 nice -n 3 nohup git commit',
  'time -p git commit',
  'command git commit',
  'exec git commit',
  'flock lock -c "git commit"',
  'xargs -I{} git commit',
  'find . -name x -exec git commit \\;',
  'bash -euo pipefail -c "sh -c \'git commit\'"',
  'bash <<END\ngit commit\nEND',
  'sh <<< "git commit"',
  'eval git commit',
  'trap "git commit" EXIT',
  'watch -n1 git commit',
  'git rebase -x "git commit" main',
  'git submodule foreach git commit',
])('sees through %j', (source) => {
  expect(commandsOf(source)).toContain('git commit');
});

test.each([
  'echo `echo \\`a\\``',
  'echo `a` `b`',
  'cat <<END\n`a`\nEND',
  'echo ${x:-`a`}',
  'echo "${x#$(a)}"',
  'echo \\ #b; a',
  'echo \\\r\na',
  'time { a; }',
  '- a= | b',
  '1=a b',
  "a >&'$(b)'",
  'a >b\\\nc',
  'a {é$${x:-; } b',
  '{a,b} c',
  'a* b',
  'xargs -I% sh -c %',
  'git -c alias.x=commit x',
])('does not guess at %j', (source) => {
  expect(analyze(source).unreadable).toBeDefined();
});

test.each(['f() { a; }', 'echo $((x))', 'echo ${!x}', 'echo ${x@P}', '[[ x -eq 1 ]]'])(
  'knows that %j can run more than it shows',
  (source) => {
    expect(analyze(source).dynamic).toBeDefined();
  },
);

test('tells the redirects that write from those that do not', () => {
  const [command] = analyze('a <<<text <in >out 2>&1 &>>both >&file 3>&-').commands;
  expect(command?.redirects.map(({ kind, target }) => `${kind} ${target.text}`)).toEqual([
    'text text',
    'read in',
    'write out',
    'write both',
    'write file',
  ]);
});

test.each([
  ['one word', 'a'.repeat(MIB)],
  ['commands', 'a;'.repeat(60_000)],
  ['substitutions', `${'$('.repeat(20_000)}a${')'.repeat(20_000)}`],
  ['groups', `${'( '.repeat(300)}a${' )'.repeat(300)}`],
  ['wrappers', `${'env '.repeat(2000)}a`],
  ['evals', `${'eval '.repeat(2000)}a`],
])('gives up on too many %s, and still parses the next command', (_, source) => {
  expect(analyze(source).unreadable).toMatch(/longer than|too long/);
  expect(commandsOf('a b')).toEqual(['a b']);
});

test('reads a script of two hundred ordinary lines', () => {
  const line = 'grep -n "$name" src/a.ts | head -5\n';
  expect(commandsOf(line.repeat(200))).toHaveLength(400);
});

test('reads a long here-document, as agents write files with them', () => {
  const body = 'const price = `$(1)`; // 🐢\n'.repeat(4000);
  expect(commandsOf(`cat > a.js <<'END'\n${body}END\nnode 🐢.js`)).toEqual(['cat', "node '🐢.js'"]);
});
