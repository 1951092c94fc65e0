const QUOTED = /(?<=^|[\s(])`([^`]+)`(?=$|[\s.,:;)])/;

/**
 * Splits a sentence at its `quoted` parts, which get the odd indexes. Where a backtick is left
 * over, as when a quoted command has its own, the sentence stays whole so that none is lost.
 */
export function splitQuotedCode(sentence: string): string[] {
  const parts = sentence.split(QUOTED);
  return parts.some((part) => part.includes('`')) ? [sentence] : parts;
}
