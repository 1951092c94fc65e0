import type { Setting } from '@shared/api/settings';
import { type Config, configSchema } from './schema';

type Values = Map<string, Setting['current']>;

/** Nested keys become `limits.processes`, and a list becomes one line. */
function flatten(value: unknown, key: string, into: Values = new Map()): Values {
  if (Array.isArray(value)) return into.set(key, value.join(', ') || null);
  if (typeof value !== 'object') return into.set(key, (value ?? null) as Setting['current']);
  for (const [name, inner] of Object.entries(value ?? {})) {
    flatten(inner, key === '' ? name : `${key}.${name}`, into);
  }
  return into;
}

/** The keys of `config.yml` that have a value. The shell tool's are listed with the tool's. */
export function generalSettings({ shell_kind: _shellKind, ...config }: Config): Setting[] {
  const defaults = flatten(configSchema.parse({}), '');
  return [...flatten(config, '')].map(([key, current]) => {
    const usual = defaults.get(key) ?? null;
    return { key, current, default: usual, source: current === usual ? 'default' : 'config.yml' };
  });
}
