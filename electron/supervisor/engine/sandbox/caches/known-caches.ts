/** A line in a settings file that says where a cache is. Its first group is the folder. */
export interface LocationSetting {
  /** A relative one lies in the workspace. */
  files: string[];
  pattern: RegExp;
}

/** One tool's cache. A path starts with `~`, `$CACHE`, `$DATA` or `$CONFIG`, the XDG folders. */
export interface KnownCache {
  /** Where the tool keeps it, unless it is told otherwise. */
  folder: string;
  /** The variable that moves it. */
  variable: string;
  /** Its name among the repository's own folders, which the variable leads to as a fallback. */
  name: string;
  /** The parts of `folder` that are caches, where not all of it is. */
  parts?: string[];
  /** Other variables by which the user may have moved it. */
  aliases?: string[];
  setting?: LocationSetting;
  /** What comes before the path in the variable's value. */
  prefix?: string;
  /** It holds what was installed, which the tool can use without writing there. */
  worksReadOnly?: boolean;
  /** The variable that keeps installed programs in a part of `folder` when the rest moves. */
  installs?: { variable: string; part: string };
}

function setting(key: string, ...files: string[]): LocationSetting {
  const pattern = new RegExp(`^[ \\t]*(?:${key})[ \\t]*[=: ][ \\t]*["']?([^"'\\r\\n]+)`, 'm');
  return { files, pattern };
}

const NPM_FILES = ['.npmrc', '~/.npmrc'];
const YARN_FILES = ['.yarnrc.yml', '.yarnrc', '~/.yarnrc.yml', '~/.yarnrc'];

export const PNPM: KnownCache = {
  folder: '$DATA/pnpm',
  variable: 'PNPM_HOME',
  name: 'pnpm',
  parts: ['store', '.tools'],
};

/** PNPM_HOME decides the store only where none of these names it. */
export const PNPM_STORE: KnownCache = {
  folder: '$DATA/pnpm/store',
  variable: 'npm_config_store_dir',
  name: 'pnpm/store',
  aliases: ['NPM_CONFIG_STORE_DIR', 'pnpm_config_store_dir'],
  setting: setting('store-dir|storeDir', ...NPM_FILES, 'pnpm-workspace.yaml', '$CONFIG/pnpm/rc'),
};

export const CARGO: KnownCache = {
  folder: '~/.cargo',
  variable: 'CARGO_HOME',
  name: 'cargo',
  worksReadOnly: true,
  installs: { variable: 'CARGO_INSTALL_ROOT', part: '' },
};

export const KNOWN_CACHES: KnownCache[] = [
  { folder: '~/.cache', variable: 'XDG_CACHE_HOME', name: 'xdg' },
  // JavaScript
  {
    folder: '~/.npm',
    variable: 'npm_config_cache',
    name: 'npm',
    aliases: ['NPM_CONFIG_CACHE'],
    setting: setting('cache', ...NPM_FILES),
  },
  PNPM,
  {
    folder: '$CACHE/yarn',
    variable: 'YARN_CACHE_FOLDER',
    name: 'yarn',
    setting: setting('cacheFolder|cache-folder', ...YARN_FILES),
  },
  {
    folder: '~/.yarn/berry',
    variable: 'YARN_GLOBAL_FOLDER',
    name: 'yarn-global',
    setting: setting('globalFolder|global-folder', ...YARN_FILES),
  },
  {
    folder: '~/.bun/install/cache',
    variable: 'BUN_INSTALL_CACHE_DIR',
    name: 'bun',
    setting: setting('dir', 'bunfig.toml', '~/.bunfig.toml'),
  },
  {
    folder: '$CACHE/node/corepack',
    variable: 'COREPACK_HOME',
    name: 'xdg/node/corepack',
    worksReadOnly: true,
  },
  { folder: '$CACHE/deno', variable: 'DENO_DIR', name: 'xdg/deno' },
  // Python
  {
    folder: '$CACHE/pip',
    variable: 'PIP_CACHE_DIR',
    name: 'pip',
    setting: setting('cache-dir', '$CONFIG/pip/pip.conf', '~/.pip/pip.conf'),
  },
  {
    folder: '$CACHE/uv',
    variable: 'UV_CACHE_DIR',
    name: 'uv',
    setting: setting('cache-dir', 'uv.toml', '$CONFIG/uv/uv.toml'),
  },
  { folder: '$DATA/uv/tools', variable: 'UV_TOOL_DIR', name: 'uv-tools' },
  {
    folder: '$DATA/uv/python',
    variable: 'UV_PYTHON_INSTALL_DIR',
    name: 'uv-python',
    worksReadOnly: true,
  },
  {
    folder: '$CACHE/pypoetry',
    variable: 'POETRY_CACHE_DIR',
    name: 'xdg/pypoetry',
    worksReadOnly: true,
    setting: setting('cache-dir', 'poetry.toml', '$CONFIG/pypoetry/config.toml'),
  },
  {
    folder: '$CACHE/pre-commit',
    variable: 'PRE_COMMIT_HOME',
    name: 'xdg/pre-commit',
    worksReadOnly: true,
  },
  { folder: '$DATA/virtualenv', variable: 'VIRTUALENV_OVERRIDE_APP_DATA', name: 'virtualenv' },
  // Go
  {
    folder: '$CACHE/go-build',
    variable: 'GOCACHE',
    name: 'go-build',
    setting: setting('GOCACHE', '$CONFIG/go/env'),
  },
  {
    folder: '~/go',
    variable: 'GOPATH',
    name: 'go',
    parts: ['pkg'],
    setting: setting('GOPATH', '$CONFIG/go/env'),
    installs: { variable: 'GOBIN', part: 'bin' },
  },
  {
    folder: '$GOPATH/pkg/mod',
    variable: 'GOMODCACHE',
    name: 'go-mod',
    worksReadOnly: true,
    setting: setting('GOMODCACHE', '$CONFIG/go/env'),
  },
  // Others
  CARGO,
  { folder: '~/.gradle', variable: 'GRADLE_USER_HOME', name: 'gradle' },
  {
    folder: '~/.m2/repository',
    variable: 'MAVEN_ARGS',
    prefix: '-Dmaven.repo.local=',
    name: 'maven',
    setting: {
      files: ['~/.m2/settings.xml', '.mvn/maven.config'],
      pattern: /(?:<localRepository>\s*(?!\/path\/to\/)|-Dmaven\.repo\.local=)([^<\s]+)/,
    },
  },
  { folder: '~/.nuget/packages', variable: 'NUGET_PACKAGES', name: 'nuget' },
  { folder: '~/.pub-cache', variable: 'PUB_CACHE', name: 'pub' },
  { folder: '$CACHE/composer', variable: 'COMPOSER_CACHE_DIR', name: 'xdg/composer' },
  {
    folder: '$CACHE/ccache',
    variable: 'CCACHE_DIR',
    name: 'ccache',
    setting: setting('cache_dir', '$CONFIG/ccache/ccache.conf'),
  },
];

/** Caches that get a view where they exist, and have no variable to fall back on. */
export const FURTHER_FOLDERS = [
  '~/.m2/wrapper',
  '~/.ivy2/cache',
  '~/.sbt/boot',
  '~/.bundle/cache',
  '~/.hex/packages',
  '~/.cabal/packages',
  '~/.conda/pkgs',
  '~/.ccache',
  '~/.node-gyp',
  '~/.pnpm-store',
  '$DATA/virtualenvs',
  '$DATA/hatch',
];
