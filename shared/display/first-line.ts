const MAX_LINE_CHARS = 300;

/** The start of a text of any length, for a place that has room for one line. */
export function firstLine(text: string): string {
  return text.trimStart().slice(0, MAX_LINE_CHARS).split('\n')[0] ?? '';
}
