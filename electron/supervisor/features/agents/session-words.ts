import type { TurnRecord } from '@shared/audit/turn-records';
import { firstLine } from '@shared/display/first-line';
import { clipText } from '../../base/output/text-boundaries';
import type { AgentParts } from './parts';

const MAX_TITLE_BYTES = 80;
const MAX_LAST_MESSAGE_BYTES = 2000;

export function titleFrom(prompt: string | undefined): string | undefined {
  return prompt && clipText(firstLine(prompt), MAX_TITLE_BYTES);
}

export function lastMessageFrom(message: string | undefined): string | undefined {
  return message && clipText(message, MAX_LAST_MESSAGE_BYTES);
}

/** Removes a session's title or last message, where it was taken from this row. */
export function forgetWordsOf({ sessions }: AgentParts, { session_id, detail }: TurnRecord): void {
  if (detail.kind !== 'prompt' && detail.kind !== 'turn_end') return;
  const { title, last_message } = sessions.get(session_id);
  if (detail.kind === 'prompt' && title === titleFrom(detail.text)) {
    sessions.update(session_id, { title: undefined });
  }
  if (detail.kind === 'turn_end' && last_message === lastMessageFrom(detail.text)) {
    sessions.update(session_id, { last_message: undefined });
  }
}
