const PIECE = String.raw`'[^']*'|"(?:[^"\\$\x60]|\\[\s\S])*"|\\[\s\S]|[\w@%+=:,./-]`;
/** Claude Code wraps each command as `… && eval 'COMMAND' < /dev/null && pwd -P >| FILE`. */
const SCRIPT = new RegExp(
  String.raw`(?:^|&& )eval ((?:${PIECE})+)(?: \\?< /dev/null)? && pwd -P >\| [^\n&;|]+$`,
);

function unquote(piece: string): string {
  if (piece.startsWith("'")) return piece.slice(1, -1);
  if (piece.startsWith('"')) return piece.slice(1, -1).replace(/\\([$`"\\])/g, '$1');
  return piece.replace(/^\\/, '');
}

/** The command in a script that Claude Code gives its shell. Undefined for any other script. */
export function commandInScript(script: string): string | undefined {
  return SCRIPT.exec(script)?.[1]?.replace(new RegExp(PIECE, 'g'), unquote);
}
