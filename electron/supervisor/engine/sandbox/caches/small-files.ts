import { existsSync } from 'node:fs';
import { KIB } from '@shared/limits';
import { readPlainBytes } from '../../../base/runtime/plain-file';

const MAX_BYTES = 256 * KIB;

/** A settings file's text. Undefined for what could stall a launch, such as a pipe or a huge file. */
export function readSmallFile(path: string): string | undefined {
  // Most are absent, and an exception costs far more than this look.
  if (!existsSync(path)) return undefined;
  return readPlainBytes(path, { maxBytes: MAX_BYTES, followLink: true })?.toString();
}
