export interface TextPart {
  text: string;
  /** The text is the name of a character that would be invisible, or would disguise others. */
  hidden: boolean;
}

/** Controls, direction marks, zero-width characters, and spaces that a shell does not split on. */
const HIDDEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

const NAMES: Record<string, string> = {
  '\u0000': 'NUL',
  '\u0003': '^C',
  '\u0004': '^D',
  '\u0007': 'BEL',
  '\b': 'BS',
  '\r': 'CR',
  '\u001b': 'ESC',
  '\u007f': 'DEL',
};

function nameOf(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return NAMES[character] ?? `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}

export function hasHiddenCharacters(text: string): boolean {
  return HIDDEN.test(text);
}

/** Splits an agent's text so that each hidden character can be drawn by its name. */
export function splitHiddenCharacters(text: string): TextPart[] {
  return text
    .split(HIDDEN)
    .map((part, index) =>
      index % 2 === 0 ? { text: part, hidden: false } : { text: nameOf(part), hidden: true },
    )
    .filter((part) => part.text !== '');
}

/** The same, as one string, for a tooltip or a label. */
export function revealHiddenCharacters(text: string): string {
  return splitHiddenCharacters(text)
    .map((part) => (part.hidden ? `‹${part.text}›` : part.text))
    .join('');
}
