import { expect, test } from 'vitest';
import { World } from './testing/world';

async function runsWithNoCard(command: string) {
  return (await World.create({ mode: 'ask' })).action(command) === 'allow';
}

test.each([
  'ls -la ~ *.c',
  'cat a | grep -n b | sort -u | uniq -c | wc -l',
  'echo "a > b" 2>/dev/null >&2',
  'rg -n --pretty "a b" src/*.ts',
  'rg -e "$WORD" -g "*.ts"',
  "find . -name '*.c' -type f",
  'find src -name "$NAME"',
  'rg --files | xargs wc -l',
  "sed -n '10,20p' file",
  "sed -E 's/^[[:space:]]+//; /^#/d' file",
  "sed -n -e '/start/,/end/{p}' -e 's|a/b|c|g'",
  "awk -F: 'NR>1 {print $1}' file",
  'git -C sub --no-pager log --oneline -5',
  'git diff --text HEAD~1 -- src',
  'git branch -avv',
  'git branch --contains HEAD',
  'git stash list',
  'git remote -v',
  'git config --get user.name',
  '[ -f a ] && echo yes || echo no',
  'for f in a b; do cat "$f"; done',
  'set -euo pipefail; node --version; command -v git; date +%s',
])('%s is proven read-only', async (command) => {
  expect(await runsWithNoCard(command)).toBe(true);
});

test.each([
  'find . -delete',
  'find . -exec rm {} +',
  'find . -fprint out',
  'find $WHERE',
  'sed -i s/a/b/ file',
  'sed -ni p file',
  'sed s/a/b/ file --in-pl',
  "sed 'w out' file",
  "sed 's/a/b/w out' file",
  "sed 's/a/b/e' file",
  "sed '1e id' file",
  "sed 's/[/]/p;/w out/p' file",
  'sed -f script file',
  'rg --pre sh a',
  'rg --pre=sh a',
  'rg a *',
  'ls | xargs rg a',
  'sort -o out a',
  'sort -uoout a',
  'uniq a out',
  `awk 'BEGIN { system("id") }'`,
  `awk '{ print > "out" }'`,
  'printf -v PATH .',
  'date -s now',
  'git log --output=f',
  'git diff --ext-diff',
  'git grep -Osh a',
  'git -c core.pager=sh log',
  'git branch topic',
  'git branch -D topic',
  'git tag v1',
  'git stash',
  'git config user.name x',
  'git remote add a b',
  'echo a > file',
  '{ ls; } >> file',
  'cat <(touch a)',
  'ls() { true; }; ls',
  'PAGER=sh git log',
  'env -C / touch a',
  'constructor',
])('%s is not', async (command) => {
  expect(await runsWithNoCard(command)).toBe(false);
});
