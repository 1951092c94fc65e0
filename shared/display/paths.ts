/** Writes a path under the home folder as `~/...`. */
export function shortenPath(path: string, home: string | undefined): string {
  if (home === undefined || home.length <= 1 || !path.startsWith(home)) return path;
  const rest = path.slice(home.length);
  return rest === '' || /^[/\\]/.test(rest) ? `~${rest}` : path;
}

/** The same for each path in a sentence of Watchdeck's own. */
export function shortenPathsIn(sentence: string, home: string | undefined): string {
  return sentence.replace(/\S+/g, (word) => shortenPath(word, home));
}
