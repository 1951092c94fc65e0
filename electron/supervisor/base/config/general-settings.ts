import type { Setting } from '@shared/api/settings';
import { formatBytes } from '@shared/display/quantities';
import { WatchdeckError } from '@shared/errors';
import { type Document, isMap, isScalar } from 'yaml';
import { z } from 'zod';
import type { ConfigSource } from './schema';
import { configSchema } from './schema';
import { editYaml, removeItem } from './yaml-edit';

type Shape = z.core.JSONSchema.JSONSchema;

const NEW_SESSIONS_ONLY = ['mode', 'tier'];
const SCALAR_TYPES = ['string', 'number', 'integer', 'boolean'];

/** Every key of the schema, set or not. A nested one is named as `limits.processes`. */
function leavesOf(shape: Shape, path: string[] = []): { path: string[]; shape: Shape }[] {
  if (shape.properties === undefined) return [{ path, shape }];
  return Object.entries(shape.properties).flatMap(([name, inner]) =>
    leavesOf(inner as Shape, [...path, name]),
  );
}

function allKeys(): { path: string[]; shape: Shape }[] {
  return leavesOf(z.toJSONSchema(configSchema, { unrepresentable: 'any' }));
}

function isScalarKey({ type }: Shape): boolean {
  return SCALAR_TYPES.includes(String(type));
}

/** A list becomes one line, and a size gets its unit. */
function shownValue(config: object, path: string[]): Setting['current'] {
  const value = path.reduce<unknown>(
    (outer, name) => (outer as Record<string, unknown> | undefined)?.[name],
    config,
  );
  if (Array.isArray(value)) return value.join(', ') || null;
  if (typeof value === 'number' && path.at(-1)?.endsWith('_bytes')) return formatBytes(value);
  if (typeof value === 'object') return JSON.stringify(value);
  return (value ?? null) as Setting['current'];
}

/** The keys of `config.yml`. The shell tool's are listed with the tool's. */
export function generalSettings(file: ConfigSource): Setting[] {
  const defaults = configSchema.parse({});
  return allKeys()
    .filter(({ path }) => path[0] !== 'shell_kind')
    .map(({ path, shape }) => ({
      key: path.join('.'),
      current: shownValue(file.current, path),
      default: shownValue(defaults, path),
      source: file.sets(path) ? 'config.yml' : 'default',
      editable: isScalarKey(shape),
      choices: shape.type === 'boolean' ? ['true', 'false'] : shape.enum?.map(String),
      new_sessions_only: NEW_SESSIONS_ONLY.includes(path.join('.')),
    }));
}

function removeKey(document: Document, path: string[]): void {
  const section = document.getIn(path.slice(0, -1), true);
  if (!isMap(section)) return;
  const index = section.items.findIndex(({ key }) => isScalar(key) && key.value === path.at(-1));
  if (index >= 0) removeItem(section, index);
}

function typedValue(text: string, { type }: Shape): unknown {
  if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  return type !== 'string' && /^\d+$/.test(text) ? Number(text) : text;
}

/** Writes one key into the file at `filePath`. Nothing changes where the value is invalid. */
export function writeSetting(filePath: string, key: string, text: string | null): void {
  const found = allKeys().find(({ path }) => path.join('.') === key);
  if (found === undefined || !isScalarKey(found.shape)) {
    throw new WatchdeckError(
      'unknown_setting',
      `${key} is no setting with a single value. Edit ${filePath}.`,
    );
  }
  const { path, shape } = found;
  editYaml(filePath, configSchema, (document) => {
    if (text === null) {
      removeKey(document, path);
      return;
    }
    for (let depth = 1; depth < path.length; depth += 1) {
      // A section whose keys are all commented out reads as null, which cannot hold a key.
      const section = path.slice(0, depth);
      if (!isMap(document.getIn(section, true))) document.setIn(section, document.createNode({}));
    }
    document.setIn(path, typedValue(text, shape));
  });
}
