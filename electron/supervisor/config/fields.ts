import { z } from 'zod';

/** A word of a fixed set, as people type it: `Read-Only` and `read_only` are `read-only`. */
export function keyword<Schema extends z.ZodType>(words: Schema): z.ZodType<z.output<Schema>> {
  const normalize = (value: unknown): unknown =>
    typeof value === 'string' ? value.trim().toLowerCase().replace(/[_ ]/g, '-') : value;
  return z.preprocess(normalize, words);
}

export const count = z.number().int().positive();

/** A relative path would mean a different file in each folder, some of them an agent's. */
export const fullPath = z
  .string()
  .regex(/^(~$|~?[\\/]|[A-Za-z]:)/, 'give a full path, from / or ~/');

/** Expands a leading `~`, which people write in configuration as they do in a shell. */
export function expandHome(path: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
}
