import { nameSet } from '../../base/shell-syntax/arguments';
import { parseGitConfig } from './git-config';
import { type Power, runs, widens } from './powers';

/** Their value is a program, or a place where git finds programs or more configuration. */
const PROGRAM_KEYS = nameSet(`
  browser.path core.askpass core.editor core.fsmonitor core.gitproxy core.hookspath core.pager
  diff.external diff.textconv difftool.path filter.clean filter.process filter.smudge help.browser
  imap.tunnel include.path includeif.path init.templatedir instaweb.browser instaweb.httpd
  instaweb.modulepath interactive.difffilter lfs.args lfs.clean lfs.path lfs.smudge
  lfs.standalonetransferagent man.path man.viewer merge.driver mergetool.path remote.receivepack
  remote.uploadpack remote.vcs sendemail.smtpserver sequence.editor web.browser
`);
/** Git and its extensions name such keys alike, so this also finds those of later versions. */
const PROGRAM_KEY_ENDING = /(cmd|command|program|helper|hook)$/;
const SWITCHES = /^(true|false|yes|no|on|off|0|1)$/i;
/** These take a switch in place of a program. Elsewhere `yes` would be a program's name. */
const TAKES_SWITCH = /^(core\.fsmonitor$|pager\.|advice\.)/;
/** What `git lfs install` writes. */
const LFS_FILTER = /^git-lfs (clean -- %f|smudge (--skip )?-- %f|filter-process( --skip)?)$/;
const URL_KEY = /^(remote\.(push)?url|submodule\.url|branch\.(push)?remote|remote\.pushdefault)$/;
/** `ext::` runs its text, any other `NAME::` runs a helper, and a dash starts an option of ssh. */
const HELPER_URL = /^([\w+.-]+::|-)/;
const ALIAS_THAT_RUNS =
  /^\s*[!-]|["'\\]|\s(-\w*[xuO]|--(ex|upl|rec|open|tool|conf|templ))|\b(bisect|foreach|config|filter-branch|for-each-repo|\w+tool)\b/;

/** These send git's traffic, credentials or writes elsewhere, or turn off one of its guards. */
const WIDENING_KEYS = nameSet(`
  core.protecthfs core.protectntfs core.worktree http.cookiefile http.curloptresolve http.proxy
  http.sslcainfo http.sslcapath http.sslverify protocol.allow remote.proxy safe.barerepository
  safe.directory url.insteadof url.pushinsteadof
`);

function namesProgram(name: string, value: string): boolean {
  if (name.startsWith('alias.')) return ALIAS_THAT_RUNS.test(value);
  if (name === 'submodule.update') return value.startsWith('!');
  if (URL_KEY.test(name)) return HELPER_URL.test(value);
  if (value === '' || (TAKES_SWITCH.test(name) && SWITCHES.test(value))) return false;
  if (name.startsWith('filter.') && LFS_FILTER.test(value)) return false;
  return PROGRAM_KEYS.has(name) || name.startsWith('pager.') || PROGRAM_KEY_ENDING.test(name);
}

/** What one setting can do. The key may have its subsection, as in `filter.crypt.clean`. */
export function gitSettingPower(key: string, value: string): Power | undefined {
  const parts = key.toLowerCase().split('.');
  const name = `${parts[0]}.${parts.at(-1)}`;
  const what = `${key} = ${value}`;
  if (namesProgram(name, value)) return runs(what);
  return WIDENING_KEYS.has(name) ? widens(what) : undefined;
}

/** What a whole configuration file can do. An include counts as running, whatever it holds. */
export function gitConfigPowers(text: string): Power[] {
  // Git ends a value at a NUL, and takes a lone CR for a space. The parser here does neither.
  const unjudged = /\0|\r(?!\n)/.test(text) ? [runs('control characters that can hide a key')] : [];
  const powers = parseGitConfig(text).flatMap(
    ({ name, value }) => gitSettingPower(name, value) ?? [],
  );
  return [...unjudged, ...powers];
}

/** The configuration less the lines that run a program, so that its repository still works. */
export function withoutProgramSettings(text: string): string {
  let header = '';
  const isKept = (line: string): boolean => {
    header = /^\s*\[[^\]]{0,200}\]/.exec(line)?.[0] ?? header;
    return gitConfigPowers(`${header}\n${line}\n`).every(({ kind }) => kind !== 'runs');
  };
  const rest = text.split('\n').filter(isKept).join('\n');
  return gitConfigPowers(rest).some(({ kind }) => kind === 'runs') ? '' : rest;
}

const HOOK_NAME =
  /^((pre|post)-[a-z-]+|applypatch-msg|commit-msg|prepare-commit-msg|update|proc-receive|reference-transaction|push-to-checkout|sendemail-validate|fsmonitor-watchman|p4-[a-z-]+)$/;

/** Whether git runs a file of this name in a hooks folder. */
export function isHookName(name: string): boolean {
  return HOOK_NAME.test(name);
}
