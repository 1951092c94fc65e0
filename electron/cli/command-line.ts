function quote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The line from which a POSIX shell would make these arguments. */
export function commandLine(argv: readonly string[]): string {
  return argv.map(quote).join(' ');
}
