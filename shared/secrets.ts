export const MASK = '[redacted]';

const SECRET_NAME =
  '(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|private|secret|account)[_-]?key(?:_base)?)';
/** What schemas, types and error messages say after such a name. */
const HARMLESS = String.raw`["']?(?:required|optional|undefined|null|none|true|false|string|boolean|missing|expired|invalid|incorrect|disabled|enabled|rejected)["']?(?![^\s,;.)}])`;
/** A quoted or bare value. One that starts with `$` only names where the secret is kept. */
const VALUE = String.raw`(?!\[redacted\])(?:"(?!\$)(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|["']?[^\s"'$&;|=][^\s"'&;|]*)`;

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g;

/** Secrets that their own shape gives away. */
export const TOKEN_SHAPES = [
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-)(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/g,
  /\bsk-(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/g,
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
  /(\bcookie: {0,4})[^\s="'$]{1,64}=[^"'$\n]+/gi,
  /([?&](?:sig|signature|X-Amz-Signature)=)[\w%+/=-]{16,}/gi,
  /(\bhooks\.slack\.com\/services\/|\bdiscord\.com\/api\/webhooks\/)[\w/-]{16,}/g,
  /(\bhttps?:\/\/)[\w-]{20,256}(?=@)/g,
  // These endings are too common in other words to count in lower case.
  new RegExp(`([A-Z\\d]_(?:KEY|PASS|PWD)=)${VALUE}`, 'g'),
  new RegExp(`(\\b(?:mysql|mariadb)[a-z-]{0,10}(?= )[^\\n|;&]{0,200}? -p)${VALUE}`, 'g'),
  new RegExp(`(\\b(?:sshpass|(?:docker|podman) login[^\\n|;&]{0,200}?) -p ?)${VALUE}`, 'g'),
  new RegExp(`(\\bredis-cli(?= )[^\\n|;&]{0,200}? (?:-a|--pass) )${VALUE}`, 'g'),
  new RegExp(`( -pass(?:in|out|word)? pass:)${VALUE}`, 'g'),
  // In a connection string. Elsewhere, PWD is the working folder.
  new RegExp(`(;pwd=)${VALUE}`, 'gi'),
  new RegExp(`(\\bconfig(?:ure)? set \\S{0,256}${SECRET_NAME} )${VALUE}`, 'gi'),
  new RegExp(`(${SECRET_NAME}(?:=| = |["']: ?|: (?=\\S{8})))(?!${HARMLESS})${VALUE}`, 'gi'),
  new RegExp(`(--[a-z-]{0,40}${SECRET_NAME} )(?!-)${VALUE}`, 'gi'),
];

/**
 * Hides the secrets that can be recognized, for text that leaves the window. Mask before cutting
 * a text short, as half a token has no shape.
 */
export function maskSecrets(text: string): string {
  let masked = text;
  for (const shape of [PRIVATE_KEY, ...TOKEN_SHAPES]) masked = masked.replace(shape, MASK);
  for (const context of CONTEXTS) masked = masked.replace(context, `$1${MASK}`);
  return masked;
}
