import { messageOf, WatchdeckError } from '@shared/errors';
import { validate } from '@shared/validation';
import type { z } from 'zod';

/** Reads JSON that a user or a client wrote. `source` names it in a refusal. */
export function readJsonInput<Schema extends z.ZodType>(
  source: string,
  schema: Schema,
  read: () => string,
): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(read());
  } catch (error) {
    const message = `${source} could not be read as JSON: ${messageOf(error)}. Correct it and try again.`;
    throw new WatchdeckError('invalid_input', message);
  }
  return validate(schema, value, source);
}
