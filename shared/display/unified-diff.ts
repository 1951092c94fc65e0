import { structuredPatch } from 'diff';

/** The search for a short diff is quadratic in this, and holds up its process. */
export const MAX_EDITED_LINES = 1000;

function prefixLines(prefix: string, text: string): string[] {
  if (text === '') return [];
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line) => prefix + line);
}

/** Unified hunks, with no file header. */
export function unifiedDiff(before: string, after: string): string {
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES };
  const patch =
    before && after ? structuredPatch('', '', before, after, '', '', options) : undefined;
  if (!patch) return [...prefixLines('-', before), ...prefixLines('+', after)].join('\n');
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}
