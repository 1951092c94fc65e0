import { join } from 'node:path';
import {
  DOMParser,
  type Element,
  type Node,
  onErrorStopParsing,
  XMLSerializer,
} from '@xmldom/xmldom';
import { parse, stringify } from 'yaml';
import { expandHome } from '../../../base/config/fields';
import type { PathResolver } from '../real-path';
import { readSmallFile } from './small-files';

const SECRET_NAME =
  /auth(?!or)|authoriz|token|secret|pass(?!ive)|pwd|credential|key$|key[._-]|^otp$|username|pat$/i;

/** The form that gives a registry's token, as in `//host/:_authToken`. */
const NPM_SCOPED_NAME = /^\/\//;

/** Gradle's properties have any names, so only the tools' own are known to hold no secret. */
const GRADLE_OWN_NAME = /^(org\.gradle|android|kotlin|kapt|ksp|systemProp)\./;
const PLAIN_VALUE = /^(true|false|https?:\/\/\S+)$/;

const EMPTY_MAVEN_SETTINGS = '<settings/>\n';

/** A value can hold a secret of its own: in an address, or as an option for another program. */
function cleanValue(value: string): string {
  return value
    .replace(/(\w:\/\/)[^/\s]*@/g, '$1')
    .replace(/([?&]|-D|--)([\w.-]+)=[^&\s"']*/g, (whole, _lead, name: string) =>
      SECRET_NAME.test(name) ? '' : whole,
    );
}

/** Keeps only `name=value` lines. Comments go too, as old tokens are often left in them. */
function filterLines(
  text: string,
  line: RegExp,
  keep: (name: string, value: string) => boolean,
): string {
  return text
    .split(/\r?\n/)
    .flatMap((whole) => {
      const [, name, value = ''] = line.exec(whole.trim()) ?? [];
      if (name === undefined || SECRET_NAME.test(name) || !keep(name, value)) return [];
      return `${name}=${cleanValue(value)}\n`;
    })
    .join('');
}

export function npmSettings(text: string): string {
  // A scope may have any name, such as @auth0, and its line holds only an address.
  const scopes = text.match(/^[ \t]*@[\w.-]+:registry[ \t]*=[^;#\r\n]*/gm) ?? [];
  const others = filterLines(
    text,
    /^([^\s;#=@]+)\s*=\s*("[^"]*"|[^;#]*)/,
    (name) => !NPM_SCOPED_NAME.test(name),
  );
  return others + scopes.map((line) => `${cleanValue(line.trim())}\n`).join('');
}

export function gradleSettings(text: string): string {
  return filterLines(
    text.replace(/\\\r?\n\s*/g, ''),
    /^([^\s#!=:]+)\s*[=:\s]\s*(.*)$/,
    (name, value) => GRADLE_OWN_NAME.test(name) || PLAIN_VALUE.test(value),
  );
}

function withoutSecrets(value: unknown): unknown {
  if (typeof value === 'string') return cleanValue(value);
  if (Array.isArray(value)) return value.map(withoutSecrets);
  if (value === null || typeof value !== 'object') return value;
  // The name of a mapping is a scope or a registry, and only a plain value can be a secret.
  const kept = Object.entries(value).filter(
    ([name, inner]) => typeof inner === 'object' || !SECRET_NAME.test(name),
  );
  return Object.fromEntries(kept.map(([name, inner]) => [cleanValue(name), withoutSecrets(inner)]));
}

export function yarnSettings(text: string): string {
  try {
    return stringify(withoutSecrets(parse(text, { logLevel: 'error' }) ?? {}));
  } catch {
    return '';
  }
}

function pruneXml(parent: Node): void {
  for (const node of [...parent.childNodes]) {
    if (node.nodeType === node.ELEMENT_NODE) {
      const { tagName } = node as Element;
      if (tagName === 'servers' || SECRET_NAME.test(tagName)) parent.removeChild(node);
      else pruneXml(node);
    } else if (node.nodeType === node.COMMENT_NODE) {
      parent.removeChild(node);
    } else {
      node.textContent = cleanValue(node.textContent ?? '');
    }
  }
}

export function mavenSettings(text: string): string {
  try {
    const parser = new DOMParser({ onError: onErrorStopParsing });
    const root = parser.parseFromString(text.trimStart(), 'text/xml').documentElement;
    if (root === null) return EMPTY_MAVEN_SETTINGS;
    pruneXml(root);
    return `${new XMLSerializer().serializeToString(root)}\n`;
  } catch {
    return EMPTY_MAVEN_SETTINGS;
  }
}

/** Files under the home folder that hold both settings and tokens. */
const FILTERS: Record<string, (text: string) => string> = {
  '.npmrc': npmSettings,
  '.yarnrc.yml': yarnSettings,
  '.gradle/gradle.properties': gradleSettings,
  '.m2/settings.xml': mavenSettings,
};

/** Gives settings files less their secrets. It parses one again only when its text has changed. */
export class SettingsFiles {
  private readonly last = new Map<string, { original: string; filtered: string }>();

  constructor(private readonly home: string) {}

  /** By real path. A file that the operator lists as `unreadable` gives nothing away. */
  replacements(
    unreadable: string[],
    env: Record<string, string>,
    resolver: PathResolver,
  ): Map<string, string> {
    const { home } = this;
    const listed = unreadable.map((name) => expandHome(name, home));
    const texts = new Map<string, string>();
    const files = Object.entries(FILTERS).map(
      ([name, filter]) => [join(home, name), filter] as const,
    );
    if (env.GRADLE_USER_HOME)
      files.push([join(env.GRADLE_USER_HOME, 'gradle.properties'), gradleSettings]);
    for (const [name, filter] of files) {
      const { path, kind } = resolver.resolve(name);
      if (kind !== 'file') continue;
      const isListed = listed.includes(path) || listed.includes(name);
      const original = isListed ? '' : (readSmallFile(path) ?? '');
      let known = this.last.get(name);
      if (known?.original !== original) {
        known = { original, filtered: filter(original.replaceAll('\0', '')) };
        this.last.set(name, known);
      }
      texts.set(path, known.filtered);
    }
    return texts;
  }
}
