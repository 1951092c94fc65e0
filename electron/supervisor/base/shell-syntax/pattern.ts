import { WatchdeckError } from '@shared/errors';
import { MAX_PATTERN_CHARS } from '@shared/rule';

/** A rule's words. */
export interface Pattern {
  words: string[];
  /** It ends in `*`, which stands for any further words. */
  open: boolean;
}

const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g;
const QUOTED = /'([^']*)'|"([^"]*)"|\\(.)/g;

function invalid(text: string, cause: string): WatchdeckError {
  const shown = JSON.stringify(text.slice(0, 80));
  return new WatchdeckError('invalid_pattern', `The pattern ${shown} ${cause}.`);
}

/** Throws where the text could never match what its writer meant. */
export function parsePattern(text: string): Pattern {
  if (text.length > MAX_PATTERN_CHARS) {
    throw invalid(text, `is longer than ${MAX_PATTERN_CHARS} characters. End it sooner with *`);
  }
  if (/[^\P{Cc}\t]/u.test(text)) throw invalid(text, 'holds a line break or a control character');
  if (text.replace(WORD, '').trim() !== '') throw invalid(text, 'has an unclosed quote');
  const sources: string[] = text.match(WORD) ?? [];
  if (sources.length === 0) throw invalid(text, 'is empty. Write words such as: git push *');
  const open = sources.at(-1) === '*';
  if (open) sources.pop();
  for (const [index, source] of sources.entries()) {
    const bare = source.replace(QUOTED, '_');
    if (bare.includes('*')) {
      throw invalid(text, 'may have * only as its whole last word, as in: git push *');
    }
    if (/[|&;<>()`$]/.test(bare)) {
      throw invalid(
        text,
        'holds shell syntax. Write one rule for each simple command, or quote it',
      );
    }
    if (index === 0 && /^\w+=/.test(bare)) {
      throw invalid(text, 'starts with a variable. Start it with the name of the command');
    }
  }
  return { words: sources.map((source) => source.replace(QUOTED, '$1$2$3')), open };
}
