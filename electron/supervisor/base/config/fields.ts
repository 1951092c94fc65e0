import { z } from 'zod';

/** A word of a fixed set, as people type it: `Read-Only` and `read_only` are `read-only`. */
export function keyword<Schema extends z.ZodType>(words: Schema): z.ZodType<z.output<Schema>> {
  const normalize = (value: unknown): unknown =>
    typeof value === 'string' ? value.trim().toLowerCase().replace(/[_ ]/g, '-') : value;
  return z.preprocess(normalize, words);
}

export const count = z
  .int('give a whole number above zero')
  .positive('give a whole number above zero');

const SIZE = /^(\d+(?:\.\d+)?) *(?:([KMGT])(i?))?B$/i;

function bytesOf(text: string): number | undefined {
  const [, amount, prefix, binary] = SIZE.exec(text.trim()) ?? [];
  if (amount === undefined) return undefined;
  const power = prefix ? 'KMGT'.indexOf(prefix.toUpperCase()) + 1 : 0;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power);
}

/** A number of bytes, or a size with its unit. */
export const byteCount = z.preprocess(
  (value) => (typeof value === 'string' ? (bytesOf(value) ?? value) : value),
  z.number('give a number of bytes, or a size such as 500 MB or 20 GiB').int().positive(),
);

/** A relative path would mean a different file in each folder, some of them an agent's. */
export const fullPath = z
  .string()
  .regex(/^(~$|~?[\\/]|[A-Za-z]:)/, 'give a full path, from / or ~/');

/** Expands a leading `~`, which people write in configuration as they do in a shell. */
export function expandHome(path: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
}
