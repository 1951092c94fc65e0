import type { Node } from 'web-tree-sitter';
import { literalWord, type Word } from './script';

const ANSI_ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\', "'": "'", '"': '"' };

/** The smallest pieces of a word: each is quoted in one way, or is one expansion. */
function piecesOf(node: Node): Node[] {
  const isGroup = node.type === 'concatenation' || node.type === 'command_name';
  return isGroup ? node.children.flatMap(piecesOf) : [node];
}

function computed(text: string, splits: boolean, prefix = ''): Word {
  return { text, literal: false, prefix, splits };
}

function withoutEscapes(source: string): string {
  return source.replace(/\\(.)/gs, (_, character: string) => (character === '\n' ? '' : character));
}

/** Inside double quotes and here-documents, a backslash escapes only a few characters. */
export function withoutQuotedEscapes(source: string): string {
  return source.replace(/\\\n|\\([$`"\\])/g, '$1');
}

function readBare(source: string, special: RegExp): Word {
  const expandsAt = source.replace(/\\./gs, '__').search(special);
  if (expandsAt < 0) return literalWord(withoutEscapes(source));
  return computed(withoutEscapes(source), true, withoutEscapes(source.slice(0, expandsAt)));
}

function readDoubleQuoted(node: Node): Word {
  const source = node.text;
  const inner = source.slice(source.indexOf('"') + 1, -1);
  const expandsAt = inner.replace(/\\./gs, '__').search(/`|\$[\w{([@*#?$!-]/);
  if (expandsAt < 0) return literalWord(withoutQuotedEscapes(inner));
  const splits = /\$@|\$\{[^}]{0,200}@/.test(inner);
  return computed(inner, splits, splits ? '' : withoutQuotedEscapes(inner.slice(0, expandsAt)));
}

function readAnsiQuoted(source: string): Word {
  let isKnown = true;
  const text = source.slice(2, -1).replace(/\\(.)/gs, (sequence, character: string) => {
    isKnown &&= character in ANSI_ESCAPES;
    return ANSI_ESCAPES[character] ?? sequence;
  });
  return isKnown ? literalWord(text) : computed(source, false);
}

function readPiece(node: Node, special: RegExp): Word | 'splitting' {
  switch (node.type) {
    case 'raw_string':
      return literalWord(node.text.slice(1, -1));
    case 'string':
      return readDoubleQuoted(node);
    case 'ansi_c_string':
      return readAnsiQuoted(node.text);
    case 'process_substitution':
      return computed(node.text, false, '/dev/fd/');
    default:
      return node.namedChildCount === 0 && !node.text.includes('$')
        ? readBare(node.text, special)
        : 'splitting';
  }
}

/** Reads the touching nodes that make up one word. */
export function readWord(nodes: readonly Node[]): Word {
  const pieces = nodes.flatMap(piecesOf);
  const source = pieces.map((piece) => piece.text).join('');
  const hasBraces = source.includes('{') && source.includes('}') && /,|\.\./.test(source);
  const special = hasBraces ? /[*?[{`]/ : /[*?[`]/;
  if (source === '[') return literalWord(source);

  const word: Word = { ...literalWord(''), source };
  let startsAnywhere = false;
  for (const node of pieces) {
    const read = readPiece(node, special);
    const piece = read === 'splitting' ? computed(node.text, true) : read;
    // The second word of an unquoted `a$b` starts with whatever `$b` holds.
    startsAnywhere ||= read === 'splitting' || (node.type === 'string' && piece.splits);
    word.text += piece.text;
    if (word.literal) word.prefix += piece.prefix;
    word.literal &&= piece.literal;
    word.splits ||= piece.splits;
  }
  return startsAnywhere ? { ...word, prefix: '' } : word;
}
