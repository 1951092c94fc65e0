/** One word of a command, as far as it can be known without running anything. */
export interface Word {
  /** Its value with the quoting removed. What the shell expands stays as it was written. */
  text: string;
  /** False where a variable, a substitution, a glob or braces decide the value. */
  literal: boolean;
  /** What every word that it expands to is sure to start with. */
  prefix: string;
  /** It may become no word, or several. */
  splits: boolean;
  /** As it was written, quotes and all. */
  source?: string;
}

export interface Redirect {
  /** `text` is a here-document or a here-string, whose target is the text itself. */
  kind: 'read' | 'write' | 'text';
  target: Word;
}

export interface Assignment {
  name: string;
  /** Absent where it is computed. */
  value?: string;
}

export interface SimpleCommand {
  /** Empty for a bare assignment, and for the redirects of a compound command. */
  words: Word[];
  assignments: Assignment[];
  redirects: Redirect[];
  /** The path of subshells that it runs in, such as `/0/2`. A `cd` holds only inside its own. */
  subshell: string;
  /** It does nothing but start another command of the script, as `env` and `bash -c` do. */
  transparent?: boolean;
}

export interface Script {
  /** In the order in which they start, as far as the text shows it. */
  commands: SimpleCommand[];
  /** Why `commands` may leave out something that will run. */
  unreadable?: string;
  /** Why matching the commands is not enough to vouch for the whole. */
  dynamic?: string;
  /** The whole text is one simple command, so the shell's status is that command's. */
  single: boolean;
}

export function literalWord(text: string): Word {
  return { text, literal: true, prefix: text, splits: false };
}

/** Stands for words that only the run decides, such as those that `xargs` adds. */
export const UNKNOWN_WORDS: Word = { text: '…', literal: false, prefix: '', splits: true };

/** The name of the program, without its folder. Undefined where it is computed or absent. */
export function programOf(command: Pick<SimpleCommand, 'words'>): string | undefined {
  const [name] = command.words;
  return name?.literal ? name.text.slice(name.text.lastIndexOf('/') + 1) : undefined;
}

export function quote(text: string): string {
  return /^[\w@%+=:,./~^-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The words as a person would type them. */
export function spell(words: readonly Word[]): string {
  return words.map((word) => (word.literal ? quote(word.text) : word.text)).join(' ');
}
