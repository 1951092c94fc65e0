import type { Node } from 'web-tree-sitter';

/**
 * The corners where a syntax tree cannot be taken at its word: where the grammar and bash part ways,
 * and where bash evaluates a value as code. `against-bash.test.ts` searches for more of them.
 */

/** `${name}` and the forms that only choose or trim. The others can assign, or evaluate a value. */
const PLAIN_EXPANSION = /^\$\{#?(\w+|[@*#?$!])(\[(\d+|[@*])\])?(\}|:?[-+?]|[#%/^,])/;
const LOOK_AROUND_CHARS = 100;
const CONSTANT_ARITHMETIC = /^[\s\d$()+*/%<>=-]*$/;

function withoutEscaped(text: string): string {
  return text.replace(/\\\n/g, '').replace(/\\./gs, '_');
}

function withoutQuoted(text: string): string {
  return text.replace(/\\.|'[^']*'|"(\\.|[^"\\])*"/gs, '_');
}

export function hidesSubstitution(text: string): boolean {
  return /`|\$\(/.test(withoutEscaped(text));
}

/** A backslash and a line break inside a word end it for the grammar, and not for bash. */
function continuesMidWord({ startIndex, endIndex }: Node, source: string): boolean {
  return /\S\\\n[^ \t]/.test(source.slice(startIndex, endIndex + '\\\n.'.length));
}

function isMisreadRedirect(node: Node, source: string): boolean {
  const { text, startIndex, endIndex } = node;
  const before = source.slice(Math.max(0, startIndex - LOOK_AROUND_CHARS), startIndex);
  const joinsWord = /^\d/.test(text) && /[^ \t\n;&|(]$/.test(before);
  // `{name}>file` is no argument: it sets that variable.
  const namesDescriptor = /(^|[^$])\{\w+\}$/.test(before);
  if (!/^(\d*[<>]|&>)/.test(text) || joinsWord || namesDescriptor) return true;
  if (node.type === 'heredoc_redirect') return false;
  const withSequel = source.slice(startIndex, endIndex + 1);
  const hasOddTarget = /^\d*(<<<\s*\$["\s]|[<>]&[\s\\]*-[^ \t\n;&|)])/.test(withSequel);
  return hasOddTarget || continuesMidWord(node, source);
}

/** Whether bash may read the text of this node otherwise than the grammar did. */
export function isMisread(node: Node, source: string): boolean {
  switch (node.type) {
    case 'comment':
      return /(\\\s|[^\s;&|(])$/.test(
        source.slice(Math.max(0, node.startIndex - 2), node.startIndex),
      );
    case 'command_substitution':
      return /^\s*\$?`[^`\\#]*[`\\#]./s.test(node.text);
    case 'expansion': {
      // Quotes inside `"${a:-'...'}"` protect nothing, and `<(...)` there is not parsed.
      const { text } = node;
      const followsDollar = source[node.startIndex - 1] === '$';
      return (
        followsDollar || /[<>]\(/.test(text) || (text.includes("'") && hidesSubstitution(text))
      );
    }
    case 'simple_expansion':
      return /\$[\s\\]/.test(node.text);
    case 'compound_statement':
      return /^\s*\{\S/.test(node.text);
    case 'variable_assignment':
      return (
        !/^[A-Za-z_]\w*(\[|\+?=(?!\\\n))/.test(node.text) ||
        continuesMidWord(node, source) ||
        node.children.some(holdsBareBlank)
      );
    case 'test_command': {
      // In single brackets these are still the shell's operators.
      const unquoted = withoutQuoted(node.text);
      return !/^\[\[?\s.*\s\]\]?$/s.test(unquoted) || /^\[\s.*[<>|&;\n]/s.test(unquoted);
    }
    case 'file_redirect':
    case 'herestring_redirect':
    case 'heredoc_redirect':
      return isMisreadRedirect(node, source);
    default:
      return node.childCount === 0 && hidesSubstitution(node.text);
  }
}

/** The grammar can run two words together, as in `{ ]`. */
export function holdsBareBlank(word: Node): boolean {
  if (word.type === 'word') return /[ \t\n]/.test(withoutEscaped(word.text));
  const isGroup = word.type === 'concatenation' || word.type === 'command_name';
  if (!isGroup) return false;
  const pieces = word.children;
  const startsApart = (piece: Node, index: number): boolean =>
    index > 0 && piece.startIndex !== pieces[index - 1]?.endIndex;
  return pieces.some(startsApart) || pieces.some(holdsBareBlank);
}

/** Why this node can run, or set, more than it shows. */
export function dynamismOf(node: Node): string | undefined {
  switch (node.type) {
    case 'function_definition':
      return 'it defines a function';
    case 'expansion':
      return PLAIN_EXPANSION.test(node.text.trim()) ? undefined : 'it evaluates a value';
    case 'arithmetic_expansion':
    case 'c_style_for_statement':
    case 'compound_statement': {
      const { text } = node;
      const evaluates = /^\s*(\$|for|\(\()/.test(text) && !CONSTANT_ARITHMETIC.test(text);
      return evaluates ? 'its arithmetic evaluates variables' : undefined;
    }
    case 'array':
      return node.text.includes('[') ? 'it evaluates a subscript' : undefined;
    case 'subscript':
      return /\[(\d+|[@*])\]$/.test(node.text) ? undefined : 'it evaluates a subscript';
    case 'test_command': {
      const { text } = node;
      const compares = text.startsWith('[[') && /\s-(eq|ne|[lg][te])\s/.test(text);
      // In single brackets, an unquoted value can bring its own operator.
      const splits = text.startsWith('[ ') && /\$[^?#]|[`*]|[^$]\?/.test(withoutQuoted(text));
      return compares || splits || /\s-v\s/.test(text) ? 'its test evaluates variables' : undefined;
    }
    default:
      return undefined;
  }
}
