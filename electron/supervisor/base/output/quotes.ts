import type { OutputStream } from '../process/launch-spec';
import { plainText } from './plain-text';

interface Source {
  start: number;
  end: number;
  /** The offsets count in this stream alone, and otherwise in the spool. */
  stream?: OutputStream;
}

export type ReadSource = (source: Source) => Promise<Buffer>;

/** A stretch of output, and the plain text that was made of it for a result. */
export interface Quote extends Source {
  text: string;
}

/** How results write plain text. Stored references name these, so none may change. */
const FORMS = {
  plain: (text: string): string => text.replace(/\n$/, ''),
  lines: (text: string): string => text.replaceAll('\r\n', '\n').replace(/\n$/, ''),
  json: (text: string): string => JSON.stringify(text).slice(1, -1),
};
type Form = keyof typeof FORMS;

/** What is stored in place of a quote. */
export interface QuoteReference extends Source {
  /** Where in the result it was taken out. */
  at: number;
  form: Form;
}

export interface UnquotedResult {
  result: string;
  references: QuoteReference[];
}

const MISSING_NOTE = '[The output that this result quoted is missing from the disk.]';

/** Takes the quotes out of a result, so that output is stored only once. */
export function takeOutQuotes(text: string, quotes: readonly Quote[]): UnquotedResult {
  let result = text;
  const references: QuoteReference[] = [];
  for (const { text: quoted, ...source } of [...quotes].reverse()) {
    for (const form of Object.keys(FORMS) as Form[]) {
      const written = FORMS[form](quoted);
      const at = written === '' ? -1 : result.lastIndexOf(written);
      if (at === -1) continue;
      result = result.slice(0, at) + result.slice(at + written.length);
      references.unshift({ ...source, at, form });
      break;
    }
  }
  return { result, references };
}

/** The result as it was before `takeOutQuotes`. */
export async function putBackQuotes(
  { result, references }: UnquotedResult,
  read: ReadSource,
): Promise<string> {
  let text = result;
  for (const { at, form, ...source } of references) {
    const bytes = await read(source);
    if (bytes.length < source.end - source.start) return `${result}\n${MISSING_NOTE}`;
    text = text.slice(0, at) + FORMS[form](plainText(bytes.toString())) + text.slice(at);
  }
  return text;
}
