import type { Card } from '../approval';
import { type InboxItem, isCard } from '../inbox';
import { describeCard } from './card-kinds';
import { describeItem } from './item-kinds';

/** What cards and items have in common wherever they are listed together. */
export interface EntrySummary {
  heading: string;
  /** Follows the session's name. */
  request: string;
  /** What it is about, often in an agent's own text. */
  subject: string;
  /** Whether an agent can do nothing until it is answered. */
  blocks: boolean;
}

export function summarizeEntry(entry: Card | InboxItem): EntrySummary {
  if (isCard(entry)) {
    const { question, request, subject } = describeCard(entry);
    return { heading: question, request, subject, blocks: true };
  }
  const { heading, request, blocks } = describeItem(entry);
  return { heading, request, blocks, subject: 'path' in entry ? entry.path : entry.text };
}

/** What blocks an agent comes first, and otherwise what has waited longest. */
export function byUrgency(one: Card | InboxItem, other: Card | InboxItem): number {
  const rank = (entry: Card | InboxItem): number => (summarizeEntry(entry).blocks ? 0 : 1);
  return rank(one) - rank(other) || one.created_at - other.created_at;
}
