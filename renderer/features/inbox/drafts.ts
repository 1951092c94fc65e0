import { create } from 'zustand';

/** What the operator has begun on a card or an item. It is kept while they look at another. */
export interface Draft {
  /** From a granted path to the containing folder that they chose in its place. */
  trees?: Record<string, string>;
  /** Their version of the rules to remember, one a line. */
  rules?: string;
  note?: string;
  /** For each question, the chosen options and their own words. */
  answers?: { chosen: string[]; written: string }[];
}

const NO_DRAFT: Draft = {};
const useDrafts = create<Record<string, Draft>>(() => ({}));

export function useDraft(host: string, id: string): [Draft, (changes: Draft) => void] {
  const key = `${host} ${id}`;
  const draft = useDrafts((drafts) => drafts[key] ?? NO_DRAFT);
  const change = (changes: Draft): void =>
    useDrafts.setState((drafts) => ({ [key]: { ...drafts[key], ...changes } }));
  return [draft, change];
}

export function keepDraftsOf(keys: readonly string[]): void {
  const kept = Object.entries(useDrafts.getState()).filter(([key]) => keys.includes(key));
  useDrafts.setState(Object.fromEntries(kept), true);
}
