// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches terminal controls.
const COLOUR_SEQUENCE = /\u001b\[([\d;]*)m/g;
/** Programs that never reset their colours set the same few again and again. */
const MAX_CARRIED = 8;

/** For each row, the colour sequences of earlier rows that still hold at its start. */
export function carriedColours(texts: readonly string[]): string[] {
  let active: string[] = [];
  return texts.map((text) => {
    const carried = active.join('');
    for (const [sequence, parameters = ''] of text.matchAll(COLOUR_SEQUENCE)) {
      const isReset = /^0*$/.test(parameters);
      active = isReset ? [] : [...active.slice(1 - MAX_CARRIED), sequence];
    }
    return carried;
  });
}
