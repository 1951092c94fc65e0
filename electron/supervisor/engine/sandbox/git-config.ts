import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MIB } from '@shared/limits';
import { expandHome } from '../../base/config/fields';

export interface GitSetting {
  /** Such as `core.hookspath`: lower case, and without the subsection. */
  name: string;
  value: string;
}

export interface GitConfig {
  /** The files that were asked for and every file that they include, present or not. */
  files: string[];
  settings: GitSetting[];
}

/** Git's own bound, which also ends a cycle. */
const MAX_INCLUDE_DEPTH = 10;

const COMMENT = /[#;][^\n]*/;
const HEADER = /\[([\w-]+)(?![\w-])(?:"(?:\\.|[^"\\\n])*"|[^[\]"\n])*\]/;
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

export function parseGitConfig(text: string): GitSetting[] {
  const settings: GitSetting[] = [];
  let section = '';
  for (const [, header, key, value = ''] of text.replaceAll('\r\n', '\n').matchAll(STATEMENT)) {
    if (header) section = header;
    if (key) settings.push({ name: `${section}.${key}`.toLowerCase(), value: parseValue(value) });
  }
  return settings;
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
