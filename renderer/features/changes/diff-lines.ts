export interface DiffLine {
  text: string;
  /** In the new file, or in the old one for a removed line. A hunk's heading has none. */
  number: number | undefined;
}

const HUNK_HEADING = /^@@ -(\d+),\d+ \+(\d+),\d+ @@/;

/** The diff of a whole file has no heading, and starts at line 1. */
export function numberLines(diff: string): DiffLine[] {
  let [oldLine, newLine] = [1, 1];
  return diff.split('\n').map((text) => {
    const heading = HUNK_HEADING.exec(text);
    if (heading) [oldLine, newLine] = [Number(heading[1]), Number(heading[2])];
    if (heading || text.startsWith('\\')) return { text, number: undefined };
    const number = text.startsWith('-') ? oldLine : newLine;
    if (!text.startsWith('+')) oldLine += 1;
    if (!text.startsWith('-')) newLine += 1;
    return { text, number };
  });
}
