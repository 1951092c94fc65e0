import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '@shared/limits';

const TIMEOUT_MS = 2000;

export function gitBlobId(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/**
 * Which of these objects a repository has. Git runs in an empty repository of Watchdeck's own that
 * borrows only the objects, so it reads none of the workspace's configuration and runs no hook.
 * Where git is missing or fails, it has none.
 */
export function objectsInGit(
  ids: string[],
  objectsFolder: string,
  emptyRepository: string,
): Promise<Set<string>> {
  mkdirSync(join(emptyRepository, 'refs'), { recursive: true });
  writeFileSync(join(emptyRepository, 'HEAD'), 'ref: refs/heads/main\n');
  const env = {
    PATH: process.env.PATH,
    GIT_DIR: emptyRepository,
    GIT_OBJECT_DIRECTORY: objectsFolder,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const options = { cwd: emptyRepository, env, timeout: TIMEOUT_MS, maxBuffer: 64 * MIB };
  return new Promise((resolve) => {
    const git = execFile('git', ['cat-file', '--batch-check', '--buffer'], options, (_, output) =>
      resolve(new Set(output.match(/^\w+(?= blob )/gm))),
    );
    git.stdin?.on('error', () => {}).end(`${ids.join('\n')}\n`);
  });
}
