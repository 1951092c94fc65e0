import type { FileChange } from '../rehearsal';
import type { Tokens } from '../session';
import type { TurnDetail, TurnDetailOf, TurnEnding } from '../turn';

export const LOOKUP_VERBS = {
  read: { done: 'Read', failed: 'Could not read' },
  search: { done: 'Searched for', failed: 'Could not search for' },
  fetch: { done: 'Fetched', failed: 'Could not fetch' },
};

const EDIT_VERBS: Record<FileChange['kind'], string> = {
  created: 'Created',
  changed: 'Edited',
  deleted: 'Deleted',
};

const ENDINGS: Record<TurnEnding, string> = {
  finished: 'The turn ended.',
  interrupted: 'The turn was interrupted.',
  failed: 'The turn failed.',
  lost: 'The client went away before the turn ended.',
};

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export function editVerb({ changes, error }: TurnDetailOf<'edit'>): string {
  const [first] = changes;
  if (first === undefined) return error ? 'Could not edit' : 'Left unchanged';
  return changes.every(({ kind }) => kind === first.kind) ? EDIT_VERBS[first.kind] : 'Edited';
}

export function countLines(changes: FileChange[]): { added: number; removed: number } {
  const lines = changes.flatMap(({ diff }) => diff?.split('\n') ?? []);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { added: count('+'), removed: count('-') };
}

/** The agent's closing words, or how its turn ended without them. */
export function describeTurnEnding({ ending, text }: TurnDetailOf<'turn_end'>): string {
  if (text === undefined) return ENDINGS[ending];
  return ending === 'finished' ? text : `${ENDINGS[ending]} ${text}`;
}

export function describeTokens({ input, output }: Tokens): string {
  return `${compact.format(input)} tokens in, ${compact.format(output)} out`;
}

/** An event in one line, for a list. */
export function describeTurnEvent(detail: TurnDetail): { label: string; text: string } {
  switch (detail.kind) {
    case 'prompt':
      return { label: detail.by === 'operator' ? 'Prompt' : 'Woken', text: detail.text ?? '' };
    case 'turn_end':
      return { label: 'Said', text: describeTurnEnding(detail) };
    case 'asked':
      return { label: detail.about === 'plan' ? 'Planned' : 'Asked', text: detail.text ?? '' };
    case 'undo':
      return { label: `Undid ${detail.undone}`, text: detail.target };
    case 'edit':
      return { label: editVerb(detail), text: detail.target };
    case 'lookup': {
      const label = LOOKUP_VERBS[detail.action][detail.error ? 'failed' : 'done'];
      return { label, text: detail.target };
    }
  }
}

/** All the words that an event holds, which a search looks through. */
export function textsOf(detail: TurnDetail): string[] {
  const texts = [
    'target' in detail ? detail.target : detail.text,
    'answer' in detail ? detail.answer : undefined,
    'error' in detail ? detail.error : undefined,
    ...('changes' in detail ? detail.changes.map(({ diff }) => diff) : []),
  ];
  return texts.filter((text) => text !== undefined);
}
