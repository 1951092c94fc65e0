import { randomInt } from 'node:crypto';

/** No look-alike characters, as people read ids aloud and type them. */
const LETTERS = 'abcdefghjkmnpqrstuvwxyz';
const CHARACTERS = `${LETTERS}23456789`;

/** Starts with a letter, so that no model or spreadsheet takes it for a number. */
export function randomId(length: number): string {
  let id = LETTERS.charAt(randomInt(LETTERS.length));
  while (id.length < length) id += CHARACTERS.charAt(randomInt(CHARACTERS.length));
  return id;
}

export function unusedId(length: number, isTaken: (id: string) => boolean): string {
  let id = randomId(length);
  while (isTaken(id)) id = randomId(length);
  return id;
}
