import { readdirSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';

/** Under a Windows user's folder. The list is short, as each look at a Windows drive is slow. */
const WINDOWS_STORES = [
  '.ssh',
  '.aws',
  '.azure',
  '.docker',
  '.kube',
  '.git-credentials',
  '.npmrc',
  '.claude',
  '.codex',
  // Browsers, gcloud, gh, GnuPG and Windows' own vault
  'AppData',
];
const SHARED_PROFILES = ['Default', 'Public'];

/** The sockets of Docker Desktop, and of the display and sound servers. */
const SOCKET_FOLDERS = [
  'wsl/docker-desktop/shared-sockets',
  'wsl/docker-desktop-bind-mounts',
  'wslg',
];

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => name);
  } catch {
    return [];
  }
}

/** What WSL shows of Windows, under `mounts`, that a confined command must not reach. */
export function windowsPaths(kernel: string, mounts: string): string[] {
  if (!/microsoft/i.test(kernel)) return [];
  const profiles = foldersIn(mounts)
    .filter((name) => /^[a-z]$/.test(name))
    .map((drive) => join(mounts, drive, 'Users'))
    .flatMap((users) =>
      foldersIn(users)
        .filter((name) => !SHARED_PROFILES.includes(name))
        .map((name) => join(users, name)),
    );
  return [
    ...SOCKET_FOLDERS.map((name) => join(mounts, name)),
    ...profiles.flatMap((profile) => WINDOWS_STORES.map((name) => join(profile, name))),
  ];
}

export const WSL_PATHS = windowsPaths(release(), '/mnt');
