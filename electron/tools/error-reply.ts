import { toFailure } from '@shared/errors';
import type { ToolReply } from './tool';

export function errorReply(cause: unknown): ToolReply {
  const error = toFailure(cause);
  return { text: `Error (${error.code}): ${error.message}`, facts: { error }, isError: true };
}
