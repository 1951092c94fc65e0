import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AuthorityFiles } from './proxy/private-authority';

/** What a command's placeholders and its trust in the proxy come from. */
export interface ExecutionKeys {
  seed: string;
  authority?: AuthorityFiles;
}

/** A durable job's keys are kept in a file, so that its secrets still work after a restart. */
export class JobKeys {
  private readonly path: string;

  constructor(stateFolder: string, executionId: string) {
    this.path = join(stateFolder, 'job-keys', `${executionId}.json`);
  }

  read(): ExecutionKeys | undefined {
    if (!existsSync(this.path)) return undefined;
    return JSON.parse(readFileSync(this.path, 'utf8')) as ExecutionKeys;
  }

  write(keys: ExecutionKeys): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    writeFileSync(this.path, JSON.stringify(keys), { mode: 0o600 });
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}

export function newKeys(): ExecutionKeys {
  return { seed: randomBytes(32).toString('hex') };
}
