import { CLIENTS, type ClientFacts } from '@shared/clients';

const clients: ClientFacts[] = Object.values(CLIENTS);

/**
 * Settings that only sometimes hold a token. macOS cannot show a file less its secrets, and hiding
 * these would send their tools to the default registry, so there they stay readable.
 */
const SETTINGS_WITH_TOKENS = [
  '.bundle/config',
  '.bunfig.toml',
  '.cargo/config',
  '.cargo/config.toml',
  '.condarc',
  '.config/.bunfig.toml',
  '.config/go/env',
  '.config/NuGet/NuGet.Config',
  '.config/pip/pip.conf',
  '.config/pnpm/rc',
  '.config/uv/uv.toml',
  '.nuget/NuGet/NuGet.Config',
  '.pip/pip.conf',
  '.yarnrc',
];

/** Credential stores, under the home folder. */
export const CREDENTIAL_STORES = [
  // Keys and passwords
  '.ssh',
  '.gnupg',
  '.netrc',
  '.authinfo',
  '.git-credentials',
  '.pgpass',
  '.password-store',
  '.pki',
  '.vault-token',
  '.Xauthority',
  '.config/git/credentials',
  '.config/op',
  '.config/sops',
  '.local/share/keyrings',
  '.local/share/kwalletd',
  'Library/Keychains',
  '.authinfo.gpg',
  '.config/age',
  '.config/Bitwarden CLI',
  '.msmtprc',
  // Databases
  '.my.cnf',
  '.mylogin.cnf',
  '.pg_service.conf',
  '.dbt/profiles.yml',
  '.snowsql/config',
  '.databrickscfg',
  // Histories, which hold whatever was typed
  '.bash_history',
  '.zsh_history',
  '.zhistory',
  '.zsh_sessions',
  '.sh_history',
  '.ash_history',
  '.bash_sessions',
  '.history',
  '.config/nushell/history.txt',
  '.config/nushell/history.sqlite3',
  '.local/share/nushell/history.txt',
  '.local/share/powershell/PSReadLine',
  '.local/state/bash/history',
  '.local/state/zsh/history',
  '.local/share/fish/fish_history',
  '.local/share/atuin',
  '.mysql_history',
  '.mariadb_history',
  '.psql_history',
  '.sqlite_history',
  '.rediscli_history',
  '.valkeycli_history',
  '.duckdb_history',
  '.clickhouse-client-history',
  '.mycli-history',
  '.config/pgcli/history',
  '.dbshell',
  '.mongodb',
  '.python_history',
  '.ipython/profile_default/history.sqlite',
  '.node_repl_history',
  '.irb_history',
  // Clouds and containers
  '.aws',
  '.azure',
  '.oci',
  '.s3cfg',
  '.boto',
  '.passwd-s3fs',
  '.terraformrc',
  '.pulumi/credentials.json',
  '.fly/config.yml',
  '.config/hcloud',
  '.config/helm/registry',
  '.config/netlify',
  '.config/.wrangler',
  '.local/share/com.vercel.cli',
  '.kube',
  '.docker',
  '.terraform.d/credentials.tfrc.json',
  '.config/gcloud',
  '.config/doctl',
  '.config/rclone',
  '.config/containers/auth.json',
  // Registries and forges
  '.npmrc',
  '.yarnrc.yml',
  '.pypirc',
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.gradle/gradle.properties',
  '.m2/settings.xml',
  '.m2/settings-security.xml',
  '.local/share/uv/credentials',
  '.cache/huggingface/token',
  '.cache/huggingface/stored_tokens',
  '.config/composer/auth.json',
  '.config/gh',
  '.config/hub',
  '.config/pypoetry/auth.toml',
  '.config/glab-cli',
  ...(process.platform === 'darwin' ? [] : SETTINGS_WITH_TOKENS),
  // Agent clients
  ...clients.flatMap((client) => client.credentialStores),
  '.config/github-copilot',
  '.cursor/mcp.json',
  '.config/cursor/auth.json',
  '.codeium/windsurf/mcp_config.json',
  // Browser profiles
  '.mozilla',
  '.thunderbird',
  '.config/mozilla',
  '.config/BraveSoftware',
  '.config/chromium',
  '.config/google-chrome',
  '.config/microsoft-edge',
  '.config/vivaldi',
  '.var/app',
  'snap/chromium',
  'snap/firefox',
  // Where macOS has the same programs keep theirs
  ...[
    'Arc',
    'Bitwarden CLI',
    'BraveSoftware',
    'Chromium',
    'com.vercel.cli',
    'doctl',
    'Firefox',
    'Google/Chrome',
    'Microsoft Edge',
    'pypoetry/auth.toml',
    'sops',
    'Vivaldi',
  ].map((name) => `Library/Application Support/${name}`),
  'Library/Cookies',
  'Library/Safari',
];

/** Variables that move a folder of the home folder, and the stores inside it. */
export const MOVABLE_FOLDERS = {
  XDG_CONFIG_HOME: '.config',
  XDG_CACHE_HOME: '.cache',
  XDG_DATA_HOME: '.local/share',
  CARGO_HOME: '.cargo',
  GRADLE_USER_HOME: '.gradle',
};

/** Variables that move a credential store elsewhere. */
export const CREDENTIAL_VARIABLES = [
  'AWS_SHARED_CREDENTIALS_FILE',
  'CLOUDSDK_CONFIG',
  'DOCKER_CONFIG',
  'GH_CONFIG_DIR',
  'GNUPGHOME',
  'HISTFILE',
  'KUBECONFIG',
  'MYSQL_HISTFILE',
  'PGPASSFILE',
  'PSQL_HISTORY',
  'NETRC',
  'XAUTHORITY',
  ...clients.flatMap((client) => client.credentialVariables),
];

/** Parts of those stores that hold scripts for agents to run, and no secret. */
export const READABLE_IN_STORES = clients.flatMap((client) => client.readableInStores);

/** Their tools read these files at every start and fail on a refusal, so they read as empty. */
export const BLANKED_FILE_NAMES = ['.npmrc', '.yarnrc.yml', 'gradle.properties', 'settings.xml'];

/** Settings in a workspace that make an agent client run a program outside the sandbox. */
export const AGENT_CLIENT_SETTINGS = [
  ...clients.flatMap((client) => client.workspaceSettings),
  '.cursor',
];
