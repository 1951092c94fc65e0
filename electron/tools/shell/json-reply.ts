import { toFailure } from '@shared/errors';
import { KIB, MAX_ERROR_RESULT_BYTES, MAX_RESULT_BYTES } from '@shared/limits';
import { clipText } from '../../supervisor/base/output/text-boundaries';
import type { ReplyFormat, ToolReply } from '../tool';

/** Each action adds its own fields to these. */
export interface ShellFacts {
  status: 'ok' | 'running' | 'done' | 'cancelled' | 'error';
  message?: string;
}

/** Kept free for the fields that delivery adds. */
const DELIVERY_BYTES = 200;
/** These are cut to size where they are read, and say how much they leave out. */
const SIZED_FIELDS = ['stdout', 'stderr'];
/** Tried in turn on every other text, until the whole fits. */
const TEXT_LIMITS_BYTES = [4 * KIB, KIB, 256, 64];
const MAX_LIST_ITEMS = 20;

function shortened(facts: object, maxTextBytes: number): string {
  return JSON.stringify(facts, (key, value: unknown) => {
    if (Array.isArray(value)) return value.slice(0, MAX_LIST_ITEMS);
    const isFreeText = typeof value === 'string' && !SIZED_FIELDS.includes(key);
    return isFreeText ? clipText(value, maxTextBytes) : value;
  });
}

/** `shell` answers with its facts as JSON text. Cutting that would break it, so its fields are cut. */
export function jsonReply<Facts extends ShellFacts>(facts: Facts): ToolReply<Facts> {
  const isError = facts.status === 'error';
  const room = (isError ? MAX_ERROR_RESULT_BYTES : MAX_RESULT_BYTES) - DELIVERY_BYTES;
  let text = JSON.stringify(facts);
  for (const limit of TEXT_LIMITS_BYTES) {
    if (Buffer.byteLength(text) > room) text = shortened(facts, limit);
  }
  return { text, facts: JSON.parse(text), isError };
}

/** The text is one JSON object, so the notices go inside it. */
export const jsonFormat: ReplyFormat = {
  failure: (cause) => {
    const error = toFailure(cause);
    return jsonReply({ status: 'error', message: error.message, error });
  },
  notice: (notice) => `${JSON.stringify(notice)},`,
  withMail: (_text, _mail, facts) => JSON.stringify(facts),
};
