import { WatchdeckError } from '@shared/errors';

const MAX_INPUT_VALUES = 10_000;

/** Refuses an input whose validation alone would hold up every session. */
export function checkInputSize(tool: string, input: unknown): void {
  const values = [input];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    const count = Array.isArray(value) ? value.length : Object.keys(value).length;
    if (values.length + count > MAX_INPUT_VALUES) {
      const message = `Invalid input for ${tool}. It holds more than ${MAX_INPUT_VALUES} fields and list items, which is the limit.`;
      throw new WatchdeckError('invalid_input', message);
    }
    values.push(...Object.values(value));
  }
}
