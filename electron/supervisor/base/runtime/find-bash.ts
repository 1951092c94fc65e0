import { existsSync } from 'node:fs';

const SYSTEM_BASHES = ['/bin/bash', '/usr/bin/bash'];

/** Homebrew's, MacPorts' and nix-darwin's. The bash of macOS itself is 3.2. */
const NEWER_ON_MACOS = [
  '/opt/homebrew/bin/bash',
  '/usr/local/bin/bash',
  '/opt/local/bin/bash',
  '/run/current-system/sw/bin/bash',
];

/** A fixed path where there is one, so that a workspace on PATH cannot stand in for the shell. */
export function findBash(
  platform = process.platform,
  exists: (path: string) => boolean = existsSync,
): string {
  const candidates = [...(platform === 'darwin' ? NEWER_ON_MACOS : []), ...SYSTEM_BASHES];
  return candidates.find((path) => exists(path)) ?? 'bash';
}
