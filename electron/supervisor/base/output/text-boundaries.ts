const ESCAPE = 0x1b;
/** Longer than any colour or cursor sequence, so that a stray escape holds nothing back for long. */
const MAX_SEQUENCE_BYTES = 32;

function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** Drops the end of a character that began before these bytes. */
export function fromCharacterStart(bytes: Buffer): Buffer {
  let start = 0;
  while (start < 3 && isContinuation(bytes[start])) start += 1;
  return bytes.subarray(start);
}

/** Drops a last character whose other bytes are still to come. */
function toCharacterEnd(bytes: Buffer): Buffer {
  let lead = bytes.length - 1;
  while (lead > bytes.length - 4 && isContinuation(bytes[lead])) lead -= 1;
  const byte = bytes[lead] ?? 0;
  const needed = byte > 0xf4 ? 1 : byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc2 ? 2 : 1;
  return lead + needed > bytes.length ? bytes.subarray(0, lead) : bytes;
}

/** Drops a last character or control sequence that is incomplete. */
export function toTextEnd(bytes: Buffer): Buffer {
  const start = bytes.lastIndexOf(ESCAPE);
  const isRecent = start !== -1 && bytes.length - start <= MAX_SEQUENCE_BYTES;
  const isOpen = isRecent && /^(\[[0-?]*)?$/.test(bytes.toString('latin1', start + 1));
  return isOpen ? bytes.subarray(0, start) : toCharacterEnd(bytes);
}

/** The start of `text`, in at most `maxBytes` of UTF-8. */
export function clipText(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const ellipsis = '…';
  const start = Buffer.from(text).subarray(0, Math.max(0, maxBytes - Buffer.byteLength(ellipsis)));
  return toCharacterEnd(start).toString() + ellipsis;
}
