import { toFailure } from '@shared/errors';
import type { ToolReply } from '../tool';

/** `shell` answers with its facts as JSON text. */
export function jsonReply(facts: Record<string, unknown>): ToolReply {
  return { text: JSON.stringify(facts), facts, isJson: true, isError: facts.status === 'error' };
}

export function shellErrorReply(cause: unknown): ToolReply {
  const error = toFailure(cause);
  return jsonReply({ status: 'error', message: error.message, error });
}
