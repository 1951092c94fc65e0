import { createHash } from 'node:crypto';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { type Power, runs, widens } from './powers';

/** Files of settings. A client reads no other JSON or TOML in its folder as such. */
const SETTINGS_FILE =
  /(^|\/)(settings(\.local)?|\.?mcp|\.lsp|hooks|cli|environment|worktrees|launch|opencode|tui|config|plugin|gemini-extension)\.(jsonc?|toml)$|^\.codex\/agents\/.*\.toml$/;
/** A client loads these as code, or builds its own sandbox from them, with no setting to name them. */
const LOADED_CODE =
  /^\.opencode\/((plugins?|tools?)\/.*\.[cm]?[jt]sx?|bunfig\.toml)$|^\.gemini\/sandbox[.-]/;
const NAMED_SCRIPT = /(^|\/)hooks\/|^\.\w+\/[^/]+\.(sh|py|[cm]?[jt]s)$/;
const PERMISSION_FILE = /^\.codex\/rules\/|^\.gemini\/policies\/|(^|\/)\.env$/;
const PROMPT_FILE = /\/(commands?|skills?|agents?|modes?)\/.*\.(md|toml)$/;
/** A prompt's shell text, which the client runs before the model sees it. */
const INLINE_SHELL = /!`[^`]+|```![^`]+|!\{[^}]+/g;
/** Bounds on the work that a hostile file can cause. Real settings are far below them. */
const MAX_SETTINGS = 5000;
const MAX_KEY_CHARS = 500;
const MAX_HEADER_CHARS = 16_000;

const PROGRAM_KEY =
  /(^|\.)(hooks|plugins?|enabledPlugins|notify|awsAuthRefresh|awsCredentialExport|install|start|setup-worktree[\w-]*|runtimeExecutable|args)(\.|$)|(command|helper)$/i;
const LOADER_VARIABLE =
  /(^|\.)env(ironment)?\.(PATH|SHELL|ENV|BASH_ENV|NODE_OPTIONS|PYTHON(PATH|STARTUP)|(LD|DYLD)_\w+|\w*(SHELL\w*|COMMAND|EDITOR|PAGER|ASKPASS))$/;
const WIDENING_KEY =
  /permission|allow|approv|sandbox|trust|yolo|autoAccept|mcp|provider|url$|endpoint|Directories|Marketplaces|disableAllHooks|(^|\.)(env|environment|shell_environment_policy|tools|security|features|profiles?)(\.|$)/i;
/** These only restrict the client. */
const RESTRICTING_KEY = /(^|\.)(deny|ask|exclude\w*|disallowed\w*|disabled\w*)$/i;
/** Watchdeck judges each call of its own tools itself. */
const OWN_TOOL = /^mcp__watchdeck(__(\w+|\*))?$/;

/** Each value with its dotted key. The items of a list share the list's key. */
function leavesOf(value: unknown, key: string): [string, string][] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key));
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [[key, String(value)]];
  return Object.entries(value).flatMap(([name, inner]) =>
    leavesOf(inner, key === '' ? name : `${key}.${name}`),
  );
}

function inlineShell(text: string): Power[] {
  return (text.match(INLINE_SHELL) ?? []).map(runs);
}

function settingPowers([key, value]: [string, string]): Power[] {
  const what = `${key} = ${value}`;
  if (PROGRAM_KEY.test(key) || LOADER_VARIABLE.test(key)) {
    return value === 'false' || value === '' ? [] : [runs(what)];
  }
  const restricts = RESTRICTING_KEY.test(key) || value === 'deny' || value === 'ask';
  if (restricts || OWN_TOOL.test(value)) return [];
  return WIDENING_KEY.test(key) ? [widens(what)] : inlineShell(value);
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function tooLarge(text: string): Power[] {
  return [runs(`more settings than can be checked (${digestOf(text)})`)];
}

function parsedPowers(text: string, parse: (text: string) => unknown): Power[] {
  if (text.trim() === '') return [];
  try {
    const leaves = leavesOf(parse(text), '');
    const isHuge =
      leaves.length > MAX_SETTINGS || leaves.some(([key]) => key.length > MAX_KEY_CHARS);
    return isHuge ? tooLarge(text) : leaves.flatMap(settingPowers);
  } catch {
    // The client's own parser may be more lenient.
    return [widens(`settings that cannot be parsed (${digestOf(text)})`)];
  }
}

function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error('It is not JSON.');
  return value;
}

function promptPowers(text: string): Power[] {
  const header = /^---\r?\n(.*?)\n---/s.exec(text)?.[1] ?? '';
  if (header.length > MAX_HEADER_CHARS) return tooLarge(text);
  // A prompt's description is often not valid YAML, and no client minds.
  const settings = header.replace(/^(description|argument-hint|name|tools):[ \t]+\S.*$/gm, '');
  const parse = (yaml: string): unknown => parseYaml(yaml, { logLevel: 'error' });
  return [...parsedPowers(settings, parse), ...inlineShell(text)];
}

/**
 * What a file among a client's workspace settings can do. `name` is its path from the project's
 * folder, such as `.claude/settings.json`.
 */
export function clientFilePowers(name: string, content: string): Power[] {
  const text = content.replace(/^\ufeff/, '');
  if (LOADED_CODE.test(name)) return [runs(`code that the client loads (${digestOf(text)})`)];
  if (name === '.opencode/package.json') {
    // opencode writes this file itself, to install its own plugin library.
    const packages = parsedPowers(text, (json) => ({ install: parseJson(json) }));
    return packages.filter(({ what }) => !/\.@opencode-ai\/plugin = [\d.]+$/.test(what));
  }
  if (SETTINGS_FILE.test(name)) {
    return parsedPowers(text, name.endsWith('.toml') ? parseToml : parseJson);
  }
  if (PROMPT_FILE.test(name)) return promptPowers(text);
  if (PERMISSION_FILE.test(name)) return [widens(`rules or variables (${digestOf(text)})`)];
  if (NAMED_SCRIPT.test(name)) return [widens(`a script that a hook can name (${digestOf(text)})`)];
  return [];
}
