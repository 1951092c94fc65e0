import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MIB } from '@shared/limits';
import { expandHome } from '../../base/config/fields';

export interface GitSetting {
  /** Such as `core.hookspath`: lower case, and without the subsection. */
  name: string;
  /** Such as `origin` in `remote.origin.url`. */
  subsection?: string;
  value: string;
  /** It has no `=`, which git reads as true. */
  isBare?: boolean;
}

export interface GitConfig {
  /** The files that were asked for and every file that they include, present or not. */
  files: string[];
  settings: GitSetting[];
}

/** Git's own bound, which also ends a cycle. */
const MAX_INCLUDE_DEPTH = 10;

const COMMENT = /[#;][^\n]*/;
const HEADER = /\[([\w-]+)(?![\w-])((?:"(?:\\.|[^"\\\n])*"|[^[\]"\n])*)\]/;
const SETTING = /([\w-]+)[ \t]*(?:=((?:"(?:\\.|[^"\\\n])*"|\\.|[^"#;\\\n])*))?/;
/** Not read by lines: headers can share one, and `\` continues a value but not a comment. */
const STATEMENT = new RegExp(`${COMMENT.source}|${HEADER.source}|${SETTING.source}`, 'gs');
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };

/** Empty for anything but a small regular file: a command may have left a FIFO in its place. */
export function readGitFile(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MIB ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

function parseValue(text: string): string {
  const trimmed = text.replace(/^(?:[ \t]|\\\n)+|(?<![ \t])[ \t]+$/g, '');
  return trimmed.replace(/\\(.)|"/gs, (_, escaped = '') => ESCAPES[escaped] ?? escaped);
}

/** From what follows a section's name: ` "origin"`, or the older `.origin`. */
function parseSubsection(text: string): string | undefined {
  if (text === '') return undefined;
  const quoted = /^\s+"(.*)"$/s.exec(text)?.[1];
  return quoted?.replace(/\\(.)/gs, '$1') ?? text.slice(1).toLowerCase();
}

export function parseGitConfig(text: string): GitSetting[] {
  const settings: GitSetting[] = [];
  let section = '';
  let subsection: string | undefined;
  const statements = text.replaceAll('\r\n', '\n').matchAll(STATEMENT);
  for (const [, header, rest = '', key, value] of statements) {
    if (header) [section, subsection] = [header, parseSubsection(rest)];
    if (!key) continue;
    const name = `${section}.${key}`.toLowerCase();
    const isBare = value === undefined || undefined;
    settings.push({ name, subsection, value: parseValue(value ?? ''), isBare });
  }
  return settings;
}

/** Whether `parseGitConfig` accounts for all of the text, so that git finds nothing else in it. */
export function isPlainGitConfig(text: string): boolean {
  const lines = text.replaceAll('\r\n', '\n');
  if (/[\0\r]/.test(lines) || /[^ \t\n]/.test(lines.replace(STATEMENT, ''))) return false;
  const isPlainHeader = (rest = ''): boolean => /^(|(\.[\w-]+)+| "(\\.|[^"\\\n])*")$/.test(rest);
  return [...lines.matchAll(STATEMENT)].every((statement) => isPlainHeader(statement[2]));
}

/** The setting's whole name, as `git config` takes it. */
export function keyOf({ name, subsection }: GitSetting): string {
  return subsection === undefined ? name : name.replace('.', () => `.${subsection}.`);
}

/** The values of one key. Where git takes a single value, the last one counts. */
export function gitValues(settings: GitSetting[], name: string, subsection?: string): string[] {
  return settings
    .filter((setting) => setting.name === name && setting.subsection === subsection)
    .map(({ value, isBare }) => (isBare ? 'true' : value));
}

export function isGitTrue(value: string | undefined): boolean {
  return /^(true|yes|on|[1-9]\d*)$/i.test(value ?? '');
}

/** The files that git reads, weakest first: the system's, the user's and the repository's. */
export function gitConfigFiles(
  repository: { gitDir: string; commonDir: string } | undefined,
  home: string,
): string[] {
  const shared = ['/etc/gitconfig', join(home, '.config/git/config'), join(home, '.gitconfig')];
  if (repository === undefined) return shared;
  const { gitDir, commonDir } = repository;
  return [...shared, join(commonDir, 'config'), join(gitDir, 'config.worktree')];
}

/**
 * Reads configuration without running git, which would cost more than the command itself.
 * A conditional include counts whatever its condition.
 */
export function readGitConfig(files: string[], home: string): GitConfig {
  const config: GitConfig = { files: [], settings: [] };
  const read = (file: string, depth: number): void => {
    if (config.files.includes(file) || depth > MAX_INCLUDE_DEPTH) return;
    config.files.push(file);
    for (const setting of parseGitConfig(readGitFile(file))) {
      config.settings.push(setting);
      if (setting.name === 'include.path' || setting.name === 'includeif.path') {
        read(resolve(dirname(file), expandHome(setting.value, home)), depth + 1);
      }
    }
  };
  for (const file of files) read(file, 0);
  return config;
}
