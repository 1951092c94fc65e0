export const MASK = '[redacted]';

const SECRET_NAME =
  '(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|private|secret)[_-]?key)';
/** A quoted or bare value. One that starts with `$` only names where the secret is kept. */
const VALUE = String.raw`(?!\[redacted\])(?:"(?!\$)(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|["']?[^\s"'$&;|=][^\s"'&;|]*)`;

/** Secrets that their own shape gives away. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-)(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/g,
  /\bsk-[\w-]{20,}/g,
  /\b[sr]k_(?:live|test)_\w{16,}/g,
  /\bxox[abeprs]-[\w-]{10,}/g,
  /\bAIza[\w-]{35}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/g,
];

/** Secrets that the text before them gives away. The first group is that text, and is kept. */
const CONTEXTS = [
  /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}(?=@)/g,
  /(\bauthorization["']?: {0,4}["']?(?:(?:basic|bearer|token) )?)(?!(?:basic|bearer|token) )[^\s"'$]+/gi,
  /(\bBearer )[\w.~+/=-]{16,}/g,
  /(\bcurl\b[^\n|;]{0,500}? (?:-u|--user)[ =]["']?[^\s:"']{1,256}:)[^\s"'$]+/g,
  new RegExp(`(${SECRET_NAME}(?:=| = |["']: ?|: (?=\\S{8})))${VALUE}`, 'gi'),
  new RegExp(`(--[a-z-]{0,40}${SECRET_NAME} )(?!-)${VALUE}`, 'gi'),
];

/**
 * Hides the secrets that can be recognized, for text that leaves the window. Mask before cutting
 * a text short, as half a token has no shape.
 */
export function maskSecrets(text: string): string {
  let masked = text;
  for (const shape of SHAPES) masked = masked.replace(shape, MASK);
  for (const context of CONTEXTS) masked = masked.replace(context, `$1${MASK}`);
  return masked;
}
