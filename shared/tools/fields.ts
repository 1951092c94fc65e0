import { z } from 'zod';
import { MAX_COMMAND_BYTES, MAX_LABEL_CHARS, YIELD_MS } from '../limits';

/** The size of `text` in UTF-8. Each half of a surrogate pair counts for two of its four bytes. */
export function utf8Length(text: string): number {
  let bytes = 0;
  for (let index = 0; index < text.length; index += 1) {
    const unit = text.charCodeAt(index);
    const isSurrogate = unit >= 0xd800 && unit <= 0xdfff;
    bytes += unit < 0x80 ? 1 : unit < 0x800 || isSurrogate ? 2 : 3;
  }
  return bytes;
}

const MAX_PATH_CHARS = 4096;

/** The operating system ends an argument or a path at a NUL, so less would run than was judged. */
const withoutNul = z.string().refine((text) => !text.includes('\0'), 'it holds a NUL character');

export const commandField = withoutNul
  .refine((text) => text.trim() !== '', 'it is empty')
  .refine(
    (text) => utf8Length(text) <= MAX_COMMAND_BYTES,
    'it is above the limit of 1 MiB; write the long part to a file and run that',
  );

export const pathField = withoutNul.max(MAX_PATH_CHARS);
export const labelField = z.string().max(MAX_LABEL_CHARS);
export const executionIdField = z.string().min(1).max(200);
export const workdirField = pathField.optional().describe('Defaults to the workspace.');

export function clampYield(requestedMs: number | undefined, defaultMs: number): number {
  return Math.min(YIELD_MS.max, Math.max(YIELD_MS.min, requestedMs ?? defaultMs));
}
