import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const KEY_BYTES = 32;

/** A random key in a private file, which is made at first use. */
export function storedKey(path: string): Buffer {
  const stored = existsSync(path) ? readFileSync(path) : undefined;
  if (stored?.length === KEY_BYTES) return stored;
  const key = randomBytes(KEY_BYTES);
  writeFileSync(path, key, { mode: 0o600 });
  return key;
}
