import { truncateSync, writeFileSync } from 'node:fs';
import { messageOf, WatchdeckError } from '@shared/errors';
import {
  type Document,
  isCollection,
  isNode,
  isPair,
  type Node,
  parseDocument,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import type { z } from 'zod';
import { decodeYaml, parseYaml, readYamlBytes } from './yaml-file';

function joinComments(...comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}

/** The lines of comment below an item's last value. The parser hangs them on that value. */
function commentsBelow(item: unknown): string | undefined {
  const node = isPair(item) ? item.value : item;
  if (!isNode(node)) return undefined;
  if (isCollection(node) && !node.flow) {
    return joinComments(commentsBelow(node.items.at(-1)), node.comment);
  }
  const lines = node.comment?.split('\n') ?? [];
  return joinComments(...lines.slice(hasCommentOnItsLine(node) ? 1 : 0));
}

function hasCommentOnItsLine({ srcToken }: Node): boolean {
  const after = srcToken && 'end' in srcToken ? (srcToken.end ?? []) : [];
  return after.find(({ type }) => type !== 'space')?.type === 'comment';
}

/** A document that `removeItem` can edit. */
export function parseForEditing(text: string): Document {
  return parseDocument(text, { keepSourceTokens: true });
}

/** The comments above and below an item stay: each may be a heading, or a disabled entry. */
export function removeItem(collection: YAMLMap | YAMLSeq, index: number): void {
  const [removed, next] = collection.items
    .slice(index, index + 2)
    .map((item) => (isPair(item) ? item.key : item))
    .filter(isNode);
  const [item] = collection.items.splice(index, 1);
  const kept = joinComments(removed?.commentBefore, commentsBelow(item));
  if (next === undefined) {
    collection.comment = joinComments(kept, collection.comment);
  } else {
    next.commentBefore = joinComments(kept, next.commentBefore);
    next.spaceBefore = removed?.spaceBefore;
  }
}

/** The document's text, in the list style and with the line endings of the file that it came from. */
export function printLike(original: Buffer, document: Document): string {
  const indentSeq = !/^- /m.test(decodeYaml(original));
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, indentSeq });
  return original.includes('\r') ? text.replaceAll('\n', '\r\n') : text;
}

/**
 * Changes a file as it is on disk at this moment, and keeps its comments and line endings.
 * Nothing is written where the file is invalid, would become so, or was saved meanwhile.
 */
export function editYaml<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  edit: (document: Document, current: z.output<Schema>) => void,
): void {
  const refusal = (cause: string): WatchdeckError =>
    new WatchdeckError('invalid_file', `${cause}. Nothing was changed.`);
  const parse = (text: string): z.output<Schema> => {
    try {
      return parseYaml(path, text, schema);
    } catch (error) {
      throw refusal(messageOf(error));
    }
  };

  const original = readYamlBytes(path);
  const text = decodeYaml(original);
  const document = parseForEditing(text);
  edit(document, parse(text));
  const saved = printLike(original, document);
  parse(decodeYaml(Buffer.from(saved)));

  if (!readYamlBytes(path).equals(original)) throw refusal(`${path} was saved meanwhile`);
  try {
    // In place: a new file would slip out from under the read-only mounts of running commands.
    writeFileSync(path, saved, { flag: original.length > 0 ? 'r+' : 'a', mode: 0o600 });
    truncateSync(path, Buffer.byteLength(saved));
  } catch (error) {
    throw new WatchdeckError('invalid_file', `${path} cannot be written: ${messageOf(error)}`);
  }
}
