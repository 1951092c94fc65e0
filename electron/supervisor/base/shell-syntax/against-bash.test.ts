import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { analyze } from './analyze';
import { loadShellParser } from './parser';
import type { Script, Word } from './script';

const SAMPLES = process.env.WATCHDECK_FULL ? 60_000 : 4000;

/** Made-up programs, no slash and no loop: whatever these spell is harmless and ends. */
const TOKENS = [
  ...['aa', 'bb', 'cc', 'aa ', 'bb ', ' cc', '-x', '1', 'v=', 'v=1 ', 'eval ', '! '],
  ...[' ', ' ', '\t', '\n', ';', '; ', ' && ', ' || ', ' | ', '\\', '\\\n', '\\ ', '#', ' #'],
  ...[
    '"',
    "'",
    '`',
    '$',
    '$(',
    '(',
    ')',
    '{ ',
    '; }',
    '{',
    '}',
    ',',
    '=',
    '[ ',
    ' ]',
    '[[ ',
    ' ]]',
  ],
  ...[
    '"bb"',
    "'cc'",
    "$'aa'",
    '$"bb"',
    '$(bb)',
    '`cc`',
    '"$(aa)"',
    '$v',
    '${v:-',
    '${v#',
    '"${v:-',
  ],
  ...[
    '>',
    ' > ',
    '>>',
    '2>&1',
    '>&',
    '<',
    '<<<',
    ' <<E\n',
    " <<'E'\n",
    ' <<-E\n\t',
    '\nE\n',
    '\nE',
  ],
  ...[
    'if aa; then ',
    '; fi',
    'case aa in aa) ',
    ';; esac',
    'export ',
    ' ===',
    ' -',
    ' <<E 2>&1 | bb\n',
    'é',
    '\u00a0',
  ],
];

/** Runs each script in a folder of its own. Every program is missing, and logs how it was called. */
const RECORDER = String.raw`
command_not_found_handle() { local IFS=$'\1'; printf '%s\2' "$*" >> "$log"; }
PATH=/nonexistent
index=0
while IFS= read -r -d '' script; do
  log=$PWD/$index.log
  (cd "$index" && eval "$script"; wait) </dev/null >/dev/null 2>&1
  index=$((index + 1))
done`;

function describes(words: Word[], called: string[]): boolean {
  const computedAt = words.findIndex((word) => !word.literal);
  const known = computedAt < 0 ? words : words.slice(0, computedAt);
  if (computedAt < 0 && words.length !== called.length) return false;
  return known.length > 0 && known.every((word, index) => word.text === called[index]);
}

function unforeseen(script: Script, calls: string[][], files: string[]): string[] {
  const targets = script.commands
    .flatMap((command) => command.redirects)
    .flatMap(({ kind, target }) => (kind === 'write' ? target : []));
  return [
    ...calls
      .filter((called) => !script.commands.some(({ words }) => describes(words, called)))
      .map((called) => `ran ${JSON.stringify(called)}`),
    ...files
      .filter((file) => !targets.some((target) => !target.literal || target.text === file))
      .map((file) => `wrote ${JSON.stringify(file)}`),
  ];
}

beforeAll(loadShellParser);

test('bash runs and writes only what a readable script lists', { timeout: 600_000 }, () => {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const texts = fc.array(fc.constantFrom(...TOKENS), { minLength: 1, maxLength: 8, size: 'max' });
  const readable = fc
    .sample(texts, { seed: 7, numRuns: SAMPLES })
    .map((tokens, index) => (index % 3 > 0 ? 'aa ' : '') + tokens.join(''))
    .map((source) => ({ source, script: analyze(source) }))
    .filter(({ script }) => script.unreadable === undefined);
  expect(readable.length).toBeGreaterThan(SAMPLES / 10);

  const folderOf = (index: number) => join(scratch.workspace, String(index));
  for (const index of readable.keys()) mkdirSync(folderOf(index));
  const input = readable.map(({ source }) => `${source}\0`).join('');
  execFileSync('bash', ['-c', RECORDER], { cwd: scratch.workspace, env: scratch.env, input });

  let callCount = 0;
  const surprises = readable.flatMap(({ source, script }, index) => {
    const log = readFileSync(`${folderOf(index)}.log`, { encoding: 'utf8', flag: 'a+' });
    const calls = log.split('\x02').slice(0, -1);
    callCount += calls.length;
    const words = calls.map((call) => call.split('\x01'));
    const found = unforeseen(script, words, readdirSync(folderOf(index)));
    return found.map((surprise) => `${JSON.stringify(source)} ${surprise}`);
  });
  expect(callCount).toBeGreaterThan(readable.length / 2);
  expect(surprises).toEqual([]);
});

test('no text makes the parser throw', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ maxLength: 200, size: 'max' }));
  const holds = (source: string) => {
    expect(analyze(source).commands).toBeInstanceOf(Array);
  };
  fc.assert(fc.property(text, holds), { seed: 7, numRuns: SAMPLES / 4 });
});
