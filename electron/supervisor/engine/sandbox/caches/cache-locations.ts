import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { KNOWN_CACHES, type KnownCache, PNPM_STORE } from './known-caches';
import { readSmallFile } from './small-files';

export interface CacheLocation {
  cache: KnownCache;
  /** Where the tool would keep it outside the sandbox. */
  folder: string;
  /** Who moved it there. Watchdeck overrides neither. */
  chosenBy?: 'user' | 'project';
}

/** Finds caches as their tools would, from one command's variables and the settings files. */
export class CacheLocations {
  private readonly texts = new Map<string, string | undefined>();
  private readonly found = new Map<KnownCache, CacheLocation>();

  constructor(
    private readonly home: string,
    private readonly workspace: string,
    private readonly env: Record<string, string>,
  ) {}

  all(): CacheLocation[] {
    return KNOWN_CACHES.map((cache) => this.of(cache));
  }

  /** The same, and pnpm's store where the user has moved that alone. */
  allWithStores(): CacheLocation[] {
    const store = this.of(PNPM_STORE);
    return store.chosenBy ? [...this.all(), store] : this.all();
  }

  of(cache: KnownCache): CacheLocation {
    let location = this.found.get(cache);
    if (!location) {
      const chosen = this.fromVariables(cache) ?? this.fromFiles(cache);
      location = chosen ?? { cache, folder: this.expand(cache.folder) };
      this.found.set(cache, location);
    }
    return location;
  }

  expand(path: string): string {
    const [, base, rest = ''] = /^(~|\$[A-Z]+)(\/.*|)$/.exec(path) ?? [];
    const folder = base === undefined ? undefined : this.baseFolder(base);
    if (folder !== undefined) return folder + rest;
    return isAbsolute(path) ? path : resolve(this.workspace, path);
  }

  private baseFolder(base: string): string | undefined {
    const { env, home } = this;
    if (base === '~' || base === '$HOME') return home;
    if (base === '$CACHE') return env.XDG_CACHE_HOME || `${home}/.cache`;
    if (base === '$DATA') return env.XDG_DATA_HOME || `${home}/.local/share`;
    if (base === '$CONFIG') return env.XDG_CONFIG_HOME || `${home}/.config`;
    if (base === '$GOPATH') return env.GOPATH?.split(delimiter)[0] || join(home, 'go');
    return undefined;
  }

  private fromVariables(cache: KnownCache): CacheLocation | undefined {
    const names = [cache.variable, ...(cache.aliases ?? [])];
    const value = names.map((name) => this.env[name]).find(Boolean);
    if (value === undefined) return undefined;
    // A variable of options may be set for another purpose, and leave the folder where it was.
    const named = cache.prefix
      ? (cache.setting?.pattern.exec(value)?.[1] ?? this.fromFiles(cache)?.folder)
      : value.split(delimiter)[0];
    return { cache, folder: this.expand(named || cache.folder), chosenBy: 'user' };
  }

  private fromFiles(cache: KnownCache): CacheLocation | undefined {
    for (const file of cache.setting?.files ?? []) {
      if (!this.texts.has(file)) this.texts.set(file, readSmallFile(this.expand(file)));
      const named = cache.setting?.pattern.exec(this.texts.get(file) ?? '')?.[1];
      if (named === undefined) continue;
      const chosenBy = /^[~$]/.test(file) ? 'user' : 'project';
      return { cache, folder: this.expand(named.trim()), chosenBy };
    }
    return undefined;
  }
}
