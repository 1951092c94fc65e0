import { MAX_EDITED_LINES } from '@shared/display/unified-diff';
import { diffArrays } from 'diff';

/** Replaces the base's lines from `start` up to, but not including, `end`. */
interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function editsBetween(base: string[], other: string): LineEdit[] | undefined {
  const parts = diffArrays(base, linesOf(other), { maxEditLength: MAX_EDITED_LINES });
  if (parts === undefined) return undefined;
  const edits: LineEdit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const edit = last?.end === start ? last : { start, end: start, lines: [] };
    if (edit !== last) edits.push(edit);
    edit.end = at;
    if (added) edit.lines = edit.lines.concat(value);
  }
  return edits;
}

/** Undefined where the two sides change the same lines differently, or insert at the same place. */
export function mergeLines(base: string, first: string, second: string): string | undefined {
  const baseLines = linesOf(base);
  const firstEdits = editsBetween(baseLines, first);
  const secondEdits = editsBetween(baseLines, second);
  if (!firstEdits || !secondEdits) return undefined;
  const edits = [...firstEdits, ...secondEdits].sort((a, b) => a.start - b.start || a.end - b.end);
  let merged: string[] = [];
  let previous: LineEdit | undefined;
  for (const edit of edits) {
    if (previous?.start === edit.start && previous.end === edit.end) {
      if (previous.lines.join('') === edit.lines.join('')) continue;
      return undefined;
    }
    if (previous && edit.start < previous.end) return undefined;
    merged = merged.concat(baseLines.slice(previous?.end ?? 0, edit.start), edit.lines);
    previous = edit;
  }
  merged = merged.concat(baseLines.slice(previous?.end ?? 0));
  // One side's last line has no line break, and the other side's lines would run on from it.
  if (merged.slice(0, -1).some((line) => !line.endsWith('\n'))) return undefined;
  return merged.join('');
}
