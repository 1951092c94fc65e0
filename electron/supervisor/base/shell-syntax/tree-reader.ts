import type { Node } from 'web-tree-sitter';
import { dynamismOf, hidesSubstitution, holdsBareBlank, isMisread } from './hazards';
import { literalWord, type Redirect, type Script, type SimpleCommand, type Word } from './script';
import { readWord, withoutQuotedEscapes } from './words';

const MAX_DEPTH = 200;
const AMBIGUOUS = 'the shell may read its text differently';
const SUBSHELLS = new Set(['subshell', 'command_substitution', 'process_substitution']);
const REDIRECTS = new Set(['file_redirect', 'heredoc_redirect', 'herestring_redirect']);
const INERT = new Set(['raw_string', 'ansi_c_string', 'heredoc_start', 'heredoc_end']);
/** A redirect written after one of these belongs to its last command. */
const SEQUENCES = new Set(['list', 'pipeline', 'negated_command', 'redirected_statement']);
const SIMPLE = new Set(['command', 'declaration_command', 'unset_command', 'test_command']);

/** What is left to spend on one command line, nested scripts included. */
export interface Budget {
  steps: number;
}

/**
 * Lists the simple commands of a syntax tree. The grammar differs from bash in some corners; where
 * the text is in one of them, the script is marked unreadable instead of being guessed at.
 */
export class TreeReader {
  private readonly script: Script = { commands: [], single: false };
  private subshell = '';
  private subshellCount = 0;
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly budget: Budget,
  ) {}

  read(root: Node): Script {
    if (root.hasError) this.giveUp('it is not valid shell syntax');
    if (/[\0\r\v\f]/.test(this.source)) this.giveUp('it holds control characters');
    this.visit(root);
    if (this.source.slice(0, root.startIndex).includes('-')) this.giveUp(AMBIGUOUS);
    this.checkEscapedBlanks(root);
    const statements = root.children.filter((node) => !['comment', ';'].includes(node.type));
    const [first] = statements;
    const body = first?.type === 'redirected_statement' ? first.childForFieldName('body') : first;
    this.script.single =
      statements.length === 1 && SIMPLE.has(body?.type ?? '') && this.script.commands.length === 1;
    return this.script;
  }

  private giveUp(reason: string): void {
    this.script.unreadable ??= reason;
  }

  /** The grammar skips an escaped blank between tokens, where bash makes a word of it. */
  private checkEscapedBlanks(root: Node): void {
    for (const { index } of this.source.matchAll(/\\[ \t]/g)) {
      const node = root.descendantForIndex(index, index + 2);
      const isText = node?.childCount === 0 || /^(string|heredoc_body)$/.test(node?.type ?? '');
      this.budget.steps -= 1;
      if (!isText || node?.id === root.id || this.budget.steps < 0) this.giveUp(AMBIGUOUS);
      if (this.script.unreadable) return;
    }
  }

  private visit(node: Node): void {
    if (!node.isNamed || INERT.has(node.type)) return;
    this.budget.steps -= 1;
    if (this.budget.steps < 0 || this.depth > MAX_DEPTH) {
      this.giveUp('it is too long or too deeply nested');
      return;
    }
    const outer = this.subshell;
    if (SUBSHELLS.has(node.type)) this.subshell = `${outer}/${this.subshellCount++}`;
    this.depth += 1;
    if (isMisread(node, this.source)) this.giveUp(AMBIGUOUS);
    this.script.dynamic ??= dynamismOf(node);
    this.dispatch(node);
    this.depth -= 1;
    this.subshell = outer;
  }

  private visitChildren(node: Node): void {
    for (const child of node.namedChildren) this.visit(child);
  }

  private dispatch(node: Node): void {
    if (node.type === 'command') this.readCommand(node);
    else if (node.type === 'redirected_statement') this.readRedirected(node);
    else if (node.type === 'test_command') this.readTest(node);
    else if (SIMPLE.has(node.type)) this.readDeclaration(node);
    else if (node.type === 'variable_assignment') this.readAssignment(node, this.add());
    else if (REDIRECTS.has(node.type)) this.readRedirect(node, this.add());
    else {
      const variable = node.type === 'for_statement' && node.childForFieldName('variable');
      if (variable) this.add().assignments.push({ name: variable.text });
      this.visitChildren(node);
    }
  }

  private blank(): SimpleCommand {
    return { words: [], assignments: [], redirects: [], subshell: this.subshell };
  }

  private add(command = this.blank()): SimpleCommand {
    this.script.commands.push(command);
    return command;
  }

  private readCommand(node: Node): void {
    const command = this.blank();
    const children = node.children;
    const wordNodes: Node[] = [];
    this.checkGaps(children);
    for (const [index, child] of children.entries()) {
      if (child.type === 'variable_assignment') this.readAssignment(child, command);
      else if (REDIRECTS.has(child.type)) this.readRedirect(child, command);
      else {
        const previous = children[index - 1];
        const continuesAnother =
          previous !== wordNodes.at(-1) && previous?.endIndex === child.startIndex;
        if (continuesAnother) this.giveUp(AMBIGUOUS);
        wordNodes.push(child);
      }
    }
    command.words.push(...this.readWords(wordNodes));
    this.add(command);
  }

  /** Only blanks may part the pieces of one command. The grammar also skips `\ ` and newlines. */
  private checkGaps(nodes: readonly Node[]): void {
    for (const [index, node] of nodes.entries()) {
      const gap = this.source.slice(nodes[index - 1]?.endIndex ?? node.startIndex, node.startIndex);
      if (!/^([ \t]|\\\n)*$/.test(gap) || /^\s/.test(node.text)) this.giveUp(AMBIGUOUS);
    }
  }

  private readWords(nodes: readonly Node[]): Word[] {
    const groups: Node[][] = [];
    let end = -1;
    for (const node of nodes) {
      this.visit(node);
      if (this.budget.steps < 0) break;
      if (holdsBareBlank(node)) this.giveUp(AMBIGUOUS);
      const touches = end >= 0 && /^(\\\n)*$/.test(this.source.slice(end, node.startIndex));
      if (touches) groups.at(-1)?.push(node);
      else groups.push([node]);
      end = node.endIndex;
    }
    return groups.map(readWord);
  }

  private readAssignment(node: Node, command: SimpleCommand): void {
    if (isMisread(node, this.source)) this.giveUp(AMBIGUOUS);
    const name = node.childForFieldName('name')?.text ?? node.text;
    command.assignments.push({ name, value: /^\w+=([\w:]*)$/.exec(node.text)?.[1] });
    this.visitChildren(node);
  }

  /** `export`, `local`, `unset` and their kin. */
  private readDeclaration(node: Node): void {
    const command = this.blank();
    for (const child of node.children) {
      if (child.type === 'variable_assignment') this.readAssignment(child, command);
      else command.words.push(...this.readWords([child]));
    }
    this.add(command);
  }

  /** The operands of a test are kept as one text, since the grammar nests them as an expression. */
  private readTest(node: Node): void {
    this.visitChildren(node);
    const opening = node.firstChild?.text ?? '[';
    const text = node.text.slice(opening.length).trim();
    const operands: Word = { text, literal: false, prefix: text.slice(0, 1), splits: true };
    this.add().words.push(literalWord(opening), operands);
  }

  private readRedirected(node: Node): void {
    const body = node.childForFieldName('body');
    const children = node.children;
    const redirects = children.filter((child) => child.id !== body?.id);
    this.checkGaps(children);
    let last = body;
    while (last && SEQUENCES.has(last.type)) last = last.lastNamedChild;
    if (body && last && SIMPLE.has(last.type)) {
      this.visit(body);
      const command = this.script.commands.at(-1) ?? this.add();
      for (const redirect of redirects) this.readRedirect(redirect, command);
      return;
    }
    // The files of a compound command open before it runs; those after `a && { b; }`, after `a`.
    const isSequence = body !== null && SEQUENCES.has(body.type);
    if (isSequence) this.visit(body);
    const command = this.add();
    for (const redirect of redirects) this.readRedirect(redirect, command);
    if (body && !isSequence) this.visit(body);
  }

  private readRedirect(node: Node, command: SimpleCommand): void {
    if (isMisread(node, this.source)) this.giveUp(AMBIGUOUS);
    if (node.type === 'heredoc_redirect') {
      this.readHeredoc(node, command);
      return;
    }
    const children = node.children.filter((child) => child.type !== 'file_descriptor');
    this.checkGaps(children);
    const operator = children[0]?.text ?? '';
    const words = this.readWords(children.slice(1));
    // The grammar takes every word after a redirect for its target. The rest are arguments.
    const target = operator.endsWith('&-') ? undefined : words.shift();
    command.words.push(...words);
    if (target === undefined) return;
    // bash expands the word after `>&` twice, so even quoted text there can run a command.
    if (operator === '>&' && !/^[\w./-]+$/.test(target.source ?? '')) this.giveUp(AMBIGUOUS);
    if (operator.endsWith('&') && target.literal && /^(\d+-?|-)$/.test(target.text)) return;
    let kind: Redirect['kind'] = operator.includes('>') ? 'write' : 'read';
    if (operator === '<<<') kind = 'text';
    command.redirects.push({ kind, target });
  }

  /** The grammar puts the rest of the opening line, even further commands, inside this node. */
  private readHeredoc(node: Node, command: SimpleCommand): void {
    const delimiter = node.children.find((child) => child.type === 'heredoc_start')?.text ?? '';
    const plainDelimiter = /^\\?(['"]?)([\w.-]+)\1$/.exec(delimiter)?.[2];
    const end = node.children.find((child) => child.type === 'heredoc_end');
    const indent = node.children.some((child) => child.type === '<<-') ? '\t*' : '';
    const closing = new RegExp(`\n${indent}${plainDelimiter?.replaceAll('.', '\\.')}(?=\n|$)`, 'g');
    closing.lastIndex = node.startIndex;
    if (!closing.test(this.source) || closing.lastIndex !== end?.endIndex) this.giveUp(AMBIGUOUS);

    const argumentNodes = node.childrenForFieldName('argument');
    // A body that starts with a backslash is taken for more arguments.
    const opening = this.source.slice(node.startIndex, argumentNodes.at(-1)?.endIndex ?? 0);
    if (opening.includes('\n')) this.giveUp(AMBIGUOUS);
    const argumentIds = new Set(argumentNodes.map((argument) => argument.id));
    command.words.push(...this.readWords(argumentNodes));
    for (const child of node.namedChildren) {
      if (REDIRECTS.has(child.type)) this.readRedirect(child, command);
      else if (child.type === 'heredoc_body') {
        const target = /['"\\]/.test(delimiter) ? literalWord(child.text) : this.readBody(child);
        command.redirects.push({ kind: 'text', target });
      } else if (!argumentIds.has(child.id)) this.visit(child);
    }
  }

  private readBody(body: Node): Word {
    let unparsed = '';
    let position = body.startIndex;
    for (const child of body.namedChildren) {
      if (child.type === 'heredoc_content') continue;
      unparsed += `${this.source.slice(position, child.startIndex)} `;
      position = child.endIndex;
      this.visit(child);
    }
    unparsed += this.source.slice(position, body.endIndex);
    if (hidesSubstitution(unparsed) || /\$[{[]/.test(unparsed)) {
      this.giveUp('its here-document runs commands');
    }
    if (/[$`]/.test(body.text))
      return { text: body.text, literal: false, prefix: '', splits: false };
    return literalWord(withoutQuotedEscapes(body.text));
  }
}
