import { CLIENTS, type ClientFacts } from '@shared/clients';

const clients: ClientFacts[] = Object.values(CLIENTS);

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
  '.m2/settings-security.xml',
  '.local/share/uv/credentials',
  '.cache/huggingface/token',
  '.cache/huggingface/stored_tokens',
  '.config/composer/auth.json',
  '.config/gh',
  '.config/glab-cli',
  // Agent clients
  ...clients.flatMap((client) => client.credentialStores),
  '.config/github-copilot',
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
  'CLOUDSDK_CONFIG',
  'DOCKER_CONFIG',
  'GH_CONFIG_DIR',
  'GNUPGHOME',
  'KUBECONFIG',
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
