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
  // Clouds and containers
  '.aws',
  '.azure',
  '.oci',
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
  '.cache/huggingface/token',
  '.config/composer/auth.json',
  '.config/gh',
  '.config/glab-cli',
  // Agent clients
  '.claude',
  '.claude.json',
  '.codex',
  '.gemini',
  '.config/github-copilot',
  '.config/opencode',
  '.local/share/opencode',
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
  'Library/Application Support/Firefox',
  'Library/Application Support/Google/Chrome',
  'Library/Cookies',
  'Library/Safari',
];

/** Variables that move a credential store elsewhere. */
export const CREDENTIAL_VARIABLES = [
  'AWS_SHARED_CREDENTIALS_FILE',
  'CLAUDE_CONFIG_DIR',
  'CLOUDSDK_CONFIG',
  'CODEX_HOME',
  'DOCKER_CONFIG',
  'GH_CONFIG_DIR',
  'GNUPGHOME',
  'KUBECONFIG',
  'NETRC',
  'XAUTHORITY',
];

/** Parts of those stores that hold scripts for agents to run, and no secret. */
export const READABLE_IN_STORES = ['.claude/skills', '.claude/plugins', '.codex/skills'];

/** Their tools read these files at every start and fail on a refusal, so they read as empty. */
export const BLANKED_FILE_NAMES = ['.npmrc', '.yarnrc.yml', 'gradle.properties', 'settings.xml'];

/** Settings in a workspace that make an agent client run a program outside the sandbox. */
export const AGENT_CLIENT_SETTINGS = [
  '.claude',
  '.codex',
  '.cursor',
  '.gemini',
  '.mcp.json',
  '.opencode',
  'opencode.json',
  'opencode.jsonc',
];
