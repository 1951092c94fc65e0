/** Writes a path under the home folder as `~/...`. */
export function shortenPath(path: string, home: string | undefined): string {
  if (home === undefined || home.length <= 1 || !path.startsWith(home)) return path;
  const rest = path.slice(home.length);
  return rest === '' || /^[/\\]/.test(rest) ? `~${rest}` : path;
}
