import Anser from 'anser';
import type { CSSProperties } from 'react';

export interface StyledRun {
  text: string;
  style?: CSSProperties;
}

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they match terminal controls.
/** Titles, links, clipboard writes and device strings, with all that they carry. */
const STRING_SEQUENCE = /\u001b[\]PX^_][^\u0007\u001b\n]*(?:\u0007|\u001b\\)?/g;
/** Every other escape sequence but those that set colours. */
const OTHER_SEQUENCE = /\u001b(?!\[[\d;]*m)(?:\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)/g;
const COLOUR_SEQUENCE = /\u001b\[[\d;]*m/g;
const UNPRINTABLE = /(?![\n\t\r\u001b])[\p{Cc}\p{Bidi_Control}]/gu;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they match terminal controls.

/** A progress bar redraws its line after a carriage return; only the last drawing counts. */
function lastDrawing(line: string): string {
  if (!line.includes('\r')) return line;
  const drawings = line.split('\r');
  const last = drawings.findLastIndex((drawing) => drawing.replace(COLOUR_SEQUENCE, '') !== '');
  return drawings
    .map((drawing, index) =>
      index === last ? drawing : (drawing.match(COLOUR_SEQUENCE) ?? []).join(''),
    )
    .join('');
}

function paletteColour(index: number): string {
  if (index >= 232) return Array.from({ length: 3 }, () => 8 + (index - 232) * 10).join(',');
  return [36, 6, 1]
    .map((step) => Math.floor((index - 16) / step) % 6)
    .map((level) => (level === 0 ? 0 : 55 + level * 40))
    .join(',');
}

/** Named colours come from the theme. The rest keep their hue, at a lightness that can be read. */
function cssColour(name: string | null, truecolor: string | null): string | undefined {
  if (!name) return undefined;
  const index = /^ansi-palette-(\d+)$/.exec(name)?.[1];
  if (index === undefined && name !== 'ansi-truecolor') {
    return `var(--${name.replace('bright-', '')})`;
  }
  const rgb = index === undefined ? truecolor : paletteColour(Number(index));
  return `oklch(from rgb(${rgb}) clamp(var(--ansi-darkest), l, var(--ansi-lightest)) c h)`;
}

function styleOf(entry: Anser.AnserJsonEntry): CSSProperties | undefined {
  const { decorations } = entry;
  // A background becomes the text's colour, so that no pair of colours can hide the text.
  const colour = cssColour(entry.bg, entry.bg_truecolor) ?? cssColour(entry.fg, entry.fg_truecolor);
  if (colour === undefined && decorations.length === 0) return undefined;
  return {
    color: colour ?? (decorations.includes('dim') ? 'var(--muted)' : undefined),
    fontWeight: decorations.includes('bold') || entry.bg ? 700 : undefined,
    fontStyle: decorations.includes('italic') ? 'italic' : undefined,
    textDecoration: decorations.includes('underline') ? 'underline' : undefined,
  };
}

function withColoursOnly(output: string): string {
  return output
    .replace(STRING_SEQUENCE, '')
    .replace(OTHER_SEQUENCE, '')
    .replace(UNPRINTABLE, '')
    .split('\n')
    .map(lastDrawing)
    .join('\n');
}

/** A program's output as it reads. */
export function plainOutput(output: string): string {
  return withColoursOnly(output).replace(COLOUR_SEQUENCE, '');
}

/** A program's output as runs of plain text. Of its escape sequences, only colours have effect. */
export function styleOutput(output: string): StyledRun[] {
  const text = withColoursOnly(output);
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map((entry) => ({
    text: entry.content,
    style: styleOf(entry),
  }));
}
