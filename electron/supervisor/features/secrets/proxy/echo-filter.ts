/** Anything shorter would also turn up by chance, and spoil a download. */
const MIN_FILTERED_BYTES = 8;
const FILLER = '*';

/** How many bytes at the end may be the start of `needle`. */
function openLength(bytes: Buffer, needle: Buffer): number {
  const first = needle[0] ?? 0;
  let at = bytes.indexOf(first, Math.max(0, bytes.length - needle.length + 1));
  for (; at !== -1; at = bytes.indexOf(first, at + 1)) {
    const length = bytes.length - at;
    if (needle.compare(bytes, at, bytes.length, 0, length) === 0) return length;
  }
  return 0;
}

/** Overwrites the secrets that a server sends back. Lengths stay as they are. */
export class EchoFilter {
  private readonly needles: Buffer[];
  private held: Buffer | undefined;

  constructor(secrets: readonly string[]) {
    const spellings = secrets.flatMap((secret) => [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
    ]);
    this.needles = [...new Set(spellings)]
      .map((spelling) => Buffer.from(spelling))
      .filter((needle) => needle.length >= MIN_FILTERED_BYTES);
  }

  /** For a header or a status line. */
  clearText(text: string): string {
    return this.clear(Buffer.from(text, 'latin1')).toString('latin1');
  }

  /** Clears the next part of a body in place, and holds back an end that may start a secret. */
  pass(part: Buffer): Buffer {
    const bytes = this.clear(this.held ? Buffer.concat([this.held, part]) : part);
    const open = Math.max(0, ...this.needles.map((needle) => openLength(bytes, needle)));
    const end = bytes.length - open;
    this.held = open > 0 ? Buffer.from(bytes.subarray(end)) : undefined;
    return bytes.subarray(0, end);
  }

  /** What is still held back when the body ends. */
  rest(): Buffer | undefined {
    return this.held;
  }

  private clear(bytes: Buffer): Buffer {
    for (const needle of this.needles) {
      for (
        let at = bytes.indexOf(needle);
        at !== -1;
        at = bytes.indexOf(needle, at + needle.length)
      ) {
        bytes.fill(FILLER, at, at + needle.length);
      }
    }
    return bytes;
  }
}
