import type { Setting } from '@shared/api/settings';
import { formatBytes } from '@shared/display/quantities';
import { type ConfigSource, configSchema } from './schema';

type Values = Map<string, Setting['current']>;

/** Nested keys become `limits.processes`, a list becomes one line, and a size gets its unit. */
function flatten(value: unknown, key: string, into: Values = new Map()): Values {
  if (Array.isArray(value)) return into.set(key, value.join(', ') || null);
  if (typeof value === 'number' && key.endsWith('_bytes')) return into.set(key, formatBytes(value));
  if (typeof value !== 'object') return into.set(key, (value ?? null) as Setting['current']);
  for (const [name, inner] of Object.entries(value ?? {})) {
    flatten(inner, key === '' ? name : `${key}.${name}`, into);
  }
  return into;
}

/** The keys of `config.yml` that have a value. The shell tool's are listed with the tool's. */
export function generalSettings(file: ConfigSource): Setting[] {
  const { shell_kind: _shellKind, ...config } = file.current;
  const defaults = flatten(configSchema.parse({}), '');
  return [...flatten(config, '')].map(([key, current]) => {
    const source = file.sets(key.split('.')) ? 'config.yml' : 'default';
    return { key, current, default: defaults.get(key) ?? null, source };
  });
}
