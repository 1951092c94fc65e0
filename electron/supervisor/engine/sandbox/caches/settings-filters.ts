import { DOMParser, type Element, onErrorStopParsing, XMLSerializer } from '@xmldom/xmldom';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { parse, stringify } from 'yaml';

const SECRET_NAME =
  /auth(?!or)|authoriz|token|secret|pass(?!ive)|pwd|credential|key$|key[._-]|^otp$|username|pat$/i;

/** The form that gives a registry's token, as in `//host/:_authToken`. */
const NPM_SCOPED_NAME = /^\/\//;

/** Gradle's properties have any names, so only the tools' own are known to hold no secret. */
const GRADLE_OWN_NAME = /^(org\.gradle|android|kotlin|kapt|ksp|systemProp)\./;
const PLAIN_VALUE = /^(true|false|https?:\/\/\S+)$/;

/** Tables whose keys are the user's own names, such as the scope `@auth0`. */
const FREELY_NAMED = ['scopes', 'alias'];

/** Bundler names a login after its host, with `__` for each dot. */
const BUNDLER_LOGIN = /^"?BUNDLE_(?!(BUILD|GEM|LOCAL|MIRROR)__)\S*__.*\n( .*\n)*/gm;

/** Not valid either, so the tool stops as it does outside, and does not go on with its defaults. */
const UNREADABLE_TOML = 'Watchdeck withholds this file because it is not valid TOML\n';
const UNREADABLE_XML = 'Watchdeck withholds this file because it is not valid XML\n';

const NUGET_SECRET_SECTION = /^(apikeys|clientCertificates)$/i;

const EMPTY_MAVEN_SETTINGS = '<settings/>\n';

const CONDA_TOKEN = /(:\/\/[^/\s]+)\/t\/[\w-]{16,}\//g;

/** A value can hold a secret of its own: in an address, or as an option for another program. */
function cleanValue(value: string): string {
  return value
    .replace(/(\w:\/\/)[^/\s]*@/g, '$1')
    .replace(CONDA_TOKEN, '$1/')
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

/** For pip, Go and Yarn 1, whose files have a setting or a continued value on each line. */
export function lineSettings(text: string): string {
  const isKept = (line: string): boolean => {
    const name = /^\s*("[^"]*"|[^\s=:]*)/.exec(line)?.[1]?.replaceAll('"', '') ?? '';
    if (/^[#;]/.test(name) || NPM_SCOPED_NAME.test(name)) return false;
    return name.startsWith('@') || !SECRET_NAME.test(name);
  };
  return text.split('\n').filter(isKept).map(cleanValue).join('\n');
}

/** The name of a mapping is a scope or a registry, unless it wraps one value, as in Cargo's `[env]`. */
function isSecret(name: string, value: unknown): boolean {
  const isMapping = typeof value === 'object' && value !== null && !('value' in value);
  return !isMapping && typeof value !== 'boolean' && SECRET_NAME.test(name);
}

function withoutSecrets(value: unknown, parent = ''): unknown {
  if (typeof value === 'string') return cleanValue(value);
  if (Array.isArray(value)) return value.map((inner) => withoutSecrets(inner));
  if (value === null || typeof value !== 'object' || value instanceof Date) return value;
  const kept = Object.entries(value).filter(
    ([name, inner]) => FREELY_NAMED.includes(parent) || !isSecret(name, inner),
  );
  return Object.fromEntries(
    kept.map(([name, inner]) => [cleanValue(name), withoutSecrets(inner, name)]),
  );
}

export function yamlSettings(text: string): string {
  try {
    return stringify(withoutSecrets(parse(text, { logLevel: 'error' }) ?? {}));
  } catch {
    return '';
  }
}

export function tomlSettings(text: string): string {
  try {
    return stringifyToml(withoutSecrets(parseToml(text)));
  } catch {
    return UNREADABLE_TOML;
  }
}

export function bundlerSettings(text: string): string {
  return yamlSettings(text).replace(BUNDLER_LOGIN, '');
}

function pruneXml(parent: Element, holdsSecret: (element: Element) => boolean): void {
  for (const attribute of parent.attributes) attribute.value = cleanValue(attribute.value);
  for (const node of [...parent.childNodes]) {
    if (node.nodeType === node.ELEMENT_NODE) {
      const element = node as Element;
      if (SECRET_NAME.test(element.tagName) || holdsSecret(element)) parent.removeChild(element);
      else pruneXml(element, holdsSecret);
    } else if (node.nodeType === node.COMMENT_NODE) {
      parent.removeChild(node);
    } else {
      node.textContent = cleanValue(node.textContent ?? '');
    }
  }
}

/** Undefined where the text is not XML. */
function xmlSettings(text: string, holdsSecret: (element: Element) => boolean): string | undefined {
  try {
    const parser = new DOMParser({ onError: onErrorStopParsing });
    const root = parser.parseFromString(text.trimStart(), 'text/xml').documentElement;
    if (root === null) return undefined;
    pruneXml(root, holdsSecret);
    return `${new XMLSerializer().serializeToString(root)}\n`;
  } catch {
    return undefined;
  }
}

export function mavenSettings(text: string): string {
  return xmlSettings(text, ({ tagName }) => tagName === 'servers') ?? EMPTY_MAVEN_SETTINGS;
}

/** Outside `<config>`, a key is the name that the user gave to a source. */
function holdsNugetSecret(element: Element): boolean {
  const isSetting = element.parentNode?.nodeName === 'config';
  if (isSetting) return SECRET_NAME.test(element.getAttribute('key') ?? '');
  return NUGET_SECRET_SECTION.test(element.tagName);
}

export function nugetSettings(text: string): string {
  return xmlSettings(text, holdsNugetSecret) ?? UNREADABLE_XML;
}
