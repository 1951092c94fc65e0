import type { Word } from './script';

export interface Option {
  /** `-n` or `--name`. A cluster such as `-rf` gives one option a letter. */
  name: string;
  value?: Word;
}

export interface Arguments {
  options: Option[];
  operands: Word[];
  /** A computed word may turn out to be an option, or to shift the words after it. */
  uncertain: boolean;
}

export interface Syntax {
  /** The options that take a value, parted by spaces. */
  valued?: string;
  /** The first operand ends the options, as it does for a program that runs another. */
  stopAtOperand?: boolean;
}

function tail(word: Word, from: number): Word {
  return { ...word, text: word.text.slice(from), prefix: word.prefix.slice(from) };
}

/** Sorts words into options and operands, the way `getopt_long` does. */
export function readArguments(words: readonly Word[], syntax: Syntax = {}): Arguments {
  const valued = syntax.valued?.split(' ') ?? [];
  const result: Arguments = { options: [], operands: [], uncertain: false };
  let index = 0;
  const nextValue = (): Word | undefined => {
    const value = words[index++];
    result.uncertain ||= value?.splits === true;
    return value;
  };
  for (let word = words[index++]; word !== undefined; word = words[index++]) {
    const { prefix } = word;
    if (word.literal && prefix === '--') break;
    if (!prefix.startsWith('-') || (word.literal && prefix === '-')) {
      result.uncertain ||= !word.literal && prefix === '';
      result.operands.push(word);
      if (syntax.stopAtOperand) break;
    } else if (prefix.startsWith('--')) {
      const equals = prefix.indexOf('=');
      result.uncertain ||= equals < 0 && !word.literal;
      if (equals >= 0)
        result.options.push({ name: prefix.slice(0, equals), value: tail(word, equals + 1) });
      else
        result.options.push({
          name: prefix,
          value: valued.includes(prefix) ? nextValue() : undefined,
        });
    } else {
      const letters = prefix.slice(1).split('');
      const valuedAt = letters.findIndex((letter) => valued.includes(`-${letter}`));
      const flags = valuedAt < 0 ? letters : letters.slice(0, valuedAt);
      for (const letter of new Set(flags)) result.options.push({ name: `-${letter}` });
      result.uncertain ||= !word.literal && (valuedAt < 0 || word.splits);
      if (valuedAt < 0) continue;
      const attached = tail(word, valuedAt + 2);
      const value = attached.text === '' ? nextValue() : attached;
      result.options.push({ name: `-${letters[valuedAt]}`, value });
    }
  }
  result.operands.push(...words.slice(index));
  return result;
}

/** The options among `names`, parted by spaces. A long option may be cut short, as in `--in-pl`. */
export function findOptions(found: Pick<Arguments, 'options'>, names: string): Option[] {
  const wanted = names.split(' ');
  const isWanted = ({ name }: Option): boolean =>
    wanted.some((full) => full === name || (name.length > 2 && full.startsWith(name)));
  return found.options.filter(isWanted);
}

export function hasOption(found: Pick<Arguments, 'options'>, names: string): boolean {
  return findOptions(found, names).length > 0;
}

export function valuesOf(found: Pick<Arguments, 'options'>, names: string): Word[] {
  return findOptions(found, names).flatMap((option) => option.value ?? []);
}

/** A set of names, written as one text parted by blanks. */
export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}
