import { truncateSync, writeFileSync } from 'node:fs';
import { messageOf, WatchdeckError } from '@shared/errors';
import { type Document, isNode, isPair, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import type { z } from 'zod';
import { decodeYaml, parseYaml, readYamlBytes } from './yaml-file';

function joinComments(...comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}

/** The comment above an item stays: it may be a heading, or an entry that is commented out. */
export function removeItem(collection: YAMLMap | YAMLSeq, index: number): void {
  const [removed, next] = collection.items
    .slice(index, index + 2)
    .map((item) => (isPair(item) ? item.key : item))
    .filter(isNode);
  collection.items.splice(index, 1);
  if (next === undefined) {
    collection.comment = joinComments(removed?.commentBefore, collection.comment);
  } else {
    next.commentBefore = joinComments(removed?.commentBefore, next.commentBefore);
    next.spaceBefore = removed?.spaceBefore;
  }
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
  const document = parseDocument(text);
  edit(document, parse(text));
  const indentSeq = !/^- /m.test(text);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false, indentSeq });
  parse(edited);

  const saved = original.includes('\r') ? edited.replaceAll('\n', '\r\n') : edited;
  if (!readYamlBytes(path).equals(original)) throw refusal(`${path} was saved meanwhile`);
  try {
    // In place: a new file would slip out from under the read-only mounts of running commands.
    writeFileSync(path, saved, { flag: original.length > 0 ? 'r+' : 'a', mode: 0o600 });
    truncateSync(path, Buffer.byteLength(saved));
  } catch (error) {
    throw new WatchdeckError('invalid_file', `${path} cannot be written: ${messageOf(error)}`);
  }
}
