import { createHash } from 'node:crypto';
import type { HistoryFilter } from '@shared/api/history';
import type { Execution } from '@shared/execution';
import { KIB } from '@shared/limits';

/*
 * One full-text index serves every filter and every combination of them. An execution's terms are
 * a tag for each fact, and each beginning of each word of its command: FTS5 reads a whole term from
 * its newest entry and can stop after a page, while a prefix query reads every match first.
 * The index only proposes; `matchesFilter` decides. The terms are part of the storage format.
 */

const WORD = /[\p{L}\p{N}]+/gu;
const WORD_END = /[\p{L}\p{N}]$/u;
const WORD_START = /^[\p{L}\p{N}]/u;
const MAX_TERM_CHARS = 16;
/** A longer command is proposed for every search, as indexing it would stall the supervisor. */
const MAX_INDEXED_CHARS = 16 * KIB;
const TOO_LONG = '_long';

type Tagged = Pick<
  HistoryFilter,
  'session_id' | 'workspace' | 'outcome' | 'ending' | 'enforcement'
>;

function searchedText({ command, description = '' }: Execution): string {
  return `${command}\n${description}`.toLowerCase();
}

function wordsOf(text: string): string[][] {
  return (text.match(WORD) ?? []).map((word) => [...word].slice(0, MAX_TERM_CHARS));
}

function hexOf(text: string): string {
  return Buffer.from(text).toString('hex');
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function tagsOf({ session_id, workspace, outcome, ending, enforcement }: Tagged): string[] {
  return [
    session_id && `_s${hexOf(session_id)}`,
    workspace && `_w${digestOf(workspace)}`,
    outcome && `_o${outcome}`,
    ending && `_e${ending}`,
    enforcement && `_b${enforcement}`,
  ].filter((tag): tag is string => Boolean(tag));
}

function taggedFacts(execution: Execution, workspace: string): Tagged {
  const { session_id, outcome, ending, sandbox } = execution;
  return { session_id, workspace, outcome, ending, enforcement: sandbox.enforcement };
}

export function termsOf(execution: Execution, workspace: string): string {
  const terms = new Set(tagsOf(taggedFacts(execution, workspace)));
  const text = searchedText(execution);
  if (text.length > MAX_INDEXED_CHARS) return [...terms, TOO_LONG].join(' ');
  for (const word of wordsOf(text)) {
    let beginning = '';
    for (const character of word) {
      beginning += character;
      terms.add(beginning);
    }
  }
  return [...terms].join(' ');
}

/** Empty where the index cannot narrow this filter. No typed text is taken for FTS syntax. */
export function matchExpression(filter: HistoryFilter): string {
  const quoted = (term: string): string => `"${term}"`;
  const words = wordsOf(filter.search?.toLowerCase() ?? '').map((word) => quoted(word.join('')));
  const clauses = tagsOf(filter).map(quoted);
  if (words.length > 0) clauses.push(`((${words.join(' AND ')}) OR ${quoted(TOO_LONG)})`);
  return clauses.join(' AND ');
}

function occursAtWordStart(text: string, piece: string): boolean {
  if (!WORD_START.test(piece)) return text.includes(piece);
  for (let at = text.indexOf(piece); at !== -1; at = text.indexOf(piece, at + 1)) {
    if (!WORD_END.test(text.slice(Math.max(0, at - 2), at))) return true;
  }
  return false;
}

export function matchesFilter(
  execution: Execution,
  workspace: string,
  filter: HistoryFilter,
): boolean {
  const { since = Number.NEGATIVE_INFINITY, until = Number.POSITIVE_INFINITY, search } = filter;
  if (execution.created_at < since || execution.created_at >= until) return false;
  for (const [name, value] of Object.entries(taggedFacts(execution, workspace))) {
    const wanted = filter[name as keyof Tagged];
    if (wanted !== undefined && wanted !== value) return false;
  }
  if (!search) return true;
  const text = searchedText(execution);
  const pieces = search.toLowerCase().split(/\s+/);
  return pieces.every((piece) => occursAtWordStart(text, piece));
}
