import { setFlagsFromString } from 'node:v8';
import { KIB } from '@shared/limits';
import { builtFile } from '../runtime/installation';
import type { Script } from './script';
import { type Budget, TreeReader } from './tree-reader';

// The package's ES module reads `import.meta.url`, which a CommonJS bundle does not have.
import TreeSitter = require('web-tree-sitter');

/** Judging blocks the supervisor, so a text past these limits counts as unreadable. */
const MAX_PARSED_CHARS = 128 * KIB;
const MAX_STEPS = 5000;
/** The parser reports after each hundred of its own operations. */
const STEPS_PER_PROGRESS_REPORT = 8;
/** Recovering from a syntax error is far slower, and the text is unreadable whatever comes of it. */
const STEPS_PER_RECOVERY_REPORT = 250;
/** The grammar's scanner can go over the same text again for each token. */
const CHARS_READ_PER_STEP = 500;
const CHUNK_CHARS = 512;

let parser: TreeSitter.Parser | undefined;
let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  // V8 would spend 60 MB on optimizing the grammar's huge lexer, and commands are short.
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  await TreeSitter.Parser.init({ locateFile: () => builtFile('web-tree-sitter.wasm') });
  const bash = await TreeSitter.Language.load(builtFile('tree-sitter-bash.wasm'));
  parser = new TreeSitter.Parser().setLanguage(bash);
}

export function loadShellParser(): Promise<void> {
  loading ??= load();
  return loading;
}

/** Counts work and not time, so that a busy machine reaches the same verdict as an idle one. */
export function fullBudget(): Budget {
  return { steps: MAX_STEPS };
}

export function unreadableScript(reason: string): Script {
  return { commands: [], unreadable: reason, single: false };
}

/**
 * Respells, at the same length, everyday text that the grammar stumbles on: `python3 - <<END`,
 * `echo ===`, and `2>&1` between a here-document and a pipe. Words are still read from the original.
 */
function forGrammar(source: string): string {
  return source
    .replace(/(?<= )(-(?= \d?<<)|={3,})/g, (word) => '_'.repeat(word.length))
    .replace(/(<<-? ?['"]?\w+['"]?) 2>&1(?= \|)/g, (whole, start: string) =>
      start.padEnd(whole.length),
    );
}

/** The simple commands that the text itself spells out, those in substitutions included. */
export function parseShell(source: string, budget = fullBudget()): Script {
  if (parser === undefined) throw new Error('Await loadShellParser() before parsing a command.');
  if (source.length > MAX_PARSED_CHARS) {
    return unreadableScript(`it is longer than ${MAX_PARSED_CHARS / KIB} KiB`);
  }
  const respelled = forGrammar(source);
  let isParsing = true;
  const readChunk = (index: number): string => {
    // A finished tree calls this again for the text of its nodes.
    if (!isParsing) return source.slice(index);
    const chunk = budget.steps < 0 ? '' : respelled.slice(index, index + CHUNK_CHARS);
    budget.steps -= chunk.length / CHARS_READ_PER_STEP;
    return chunk;
  };
  const shouldStop = ({ hasError }: TreeSitter.ParseState): boolean => {
    budget.steps -= hasError ? STEPS_PER_RECOVERY_REPORT : STEPS_PER_PROGRESS_REPORT;
    return budget.steps < 0;
  };
  const tree = parser.parse(readChunk, null, { progressCallback: shouldStop });
  isParsing = false;
  try {
    if (tree !== null && budget.steps >= 0) {
      return new TreeReader(source, budget).read(tree.rootNode);
    }
    parser.reset();
    return unreadableScript('it is too long or too deeply nested');
  } finally {
    tree?.delete();
  }
}
