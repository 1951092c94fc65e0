import { readFileSync } from 'node:fs';
import { messageOf, WatchdeckError } from '@shared/errors';
import { describeIssue } from '@shared/validation';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { refuseBrokenLink } from './broken-link';
import { retypeScalar } from './retype-scalar';

/** Windows editors save UTF-16, or UTF-8 with a byte-order mark. The decoder drops the mark. */
export function decodeYaml(bytes: Buffer): string {
  const mark = bytes.length < 2 ? 0 : bytes.readUInt16BE(0);
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  // Web pages supply no-break spaces, with which a pasted rule would silently match nothing.
  return text.replaceAll('\u00a0', ' ');
}

/** A missing file reads as an empty one. */
export function readYamlBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      refuseBrokenLink(path);
      return Buffer.alloc(0);
    }
    throw new WatchdeckError('invalid_file', `${path} cannot be read: ${messageOf(error)}`);
  }
}

export function readYamlText(path: string): string {
  return decodeYaml(readYamlBytes(path));
}

/** A key with nothing after it, such as a list whose items are commented out, is not set. */
function withoutEmptyKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyKeys);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, entry]) => entry !== null);
  return Object.fromEntries(entries.map(([key, entry]) => [key, withoutEmptyKeys(entry)]));
}

/** Where the wrong key or value starts, or else the nearest thing that holds it. */
function offsetOf(document: Document, issue: z.core.$ZodIssue): number {
  for (let depth = issue.path.length; depth >= 0; depth -= 1) {
    const node = document.getIn(issue.path.slice(0, depth), true);
    if (issue.code === 'unrecognized_keys' && isMap(node)) {
      const keys = node.items.map((pair) => pair.key).filter(isScalar);
      const key = keys.find((candidate) => String(candidate.value) === issue.keys[0]);
      if (key?.range) return key.range[0];
    }
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}

/** Parses `text`, or throws an error that names the file, the line and the cause. */
export function parseYaml<Schema extends z.ZodType>(
  path: string,
  text: string,
  schema: Schema,
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const invalid = (offset: number, cause: string): WatchdeckError =>
    new WatchdeckError(
      'invalid_file',
      `${path}, line ${lineCounter.linePos(offset).line}: ${cause}`,
    );

  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const fence = text.search(/^```/m);
  if (fence >= 0)
    throw invalid(fence, 'this is a Markdown fence, which is not YAML. Delete the line');
  const undecodable = text.indexOf('\ufffd');
  if (undecodable >= 0) throw invalid(undecodable, 'this is not UTF-8. Save the file as UTF-8');
  visit(document, {
    // YAML would drop the ! from a command such as `! grep TODO`, and so turn its status around.
    Value(_key, { tag, range }) {
      if (!tag?.startsWith('!')) return;
      throw invalid(range?.[0] ?? 0, 'text that starts with ! needs quotes around it');
    },
    Alias(_key, alias) {
      if (alias.resolve(document) !== undefined) return;
      throw invalid(alias.range?.[0] ?? 0, 'text that starts with * needs quotes around it');
    },
  });
  const [syntaxError] = document.errors;
  if (syntaxError) throw invalid(syntaxError.pos[0], syntaxError.message);
  for (;;) {
    let data: unknown;
    try {
      data = withoutEmptyKeys(document.toJS() ?? {});
    } catch (error) {
      throw invalid(0, messageOf(error));
    }
    const parsed = schema.safeParse(data);
    if (parsed.success) return parsed.data;
    const { issues } = parsed.error;
    if (issues.filter((issue) => retypeScalar(document, issue)).length > 0) continue;
    const issue = issues[0] as z.core.$ZodIssue;
    throw invalid(offsetOf(document, issue), describeIssue(issue));
  }
}
