import { existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Effect } from '../../supervisor/engine/sandbox/mount-plan';
import { entryAt, realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { SharedFile } from './shared-file';

export interface StateRequest {
  home: string;
  env: NodeJS.ProcessEnv;
  /** The launch's folder, which the client can read. */
  folder: string;
}

/** Shows `source` at `path`. Both are real paths. */
export interface Bind {
  path: string;
  source: string;
  isWritable: boolean;
}

/** What a confined client gets of its own folders. Each client has a function that fills one in. */
export class ClientState {
  readonly rules: { effect: Effect; path: string }[] = [];
  readonly binds: Bind[] = [];
  readonly sharedFiles: SharedFile[] = [];
  /** Settings that lie in a real, writable folder, where only their own mount protects them. */
  readonly settings: string[] = [];
  readonly env: NodeJS.ProcessEnv = {};
  /** Runs after the client has ended. */
  finish: () => void = () => {};

  /** `scratch` is removed with the launch. */
  constructor(readonly scratch: string) {}

  /** Makes the folder where it is missing. */
  open(folder: string, effect: Effect = 'open-for-writing'): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.rules.push({ effect, path: folder });
  }

  /**
   * Puts an empty folder in this one's place, and gives its path outside the sandbox. It is for
   * what an unconfined client would run, such as a snapshot of the shell.
   */
  replace(folder: string): string {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const source = mkdtempSync(join(this.scratch, 'state-'));
    this.binds.push({ path: realPathOf(folder), source, isWritable: true });
    return source;
  }

  /** A mount needs something to cover, so a missing one is made: with `blank`, or as a folder. */
  protect(path: string, blank?: string): void {
    if (entryAt(path) === undefined) {
      if (blank === undefined) mkdirSync(path, { mode: 0o700 });
      else writeFileSync(path, blank, { mode: 0o600 });
    }
    this.rules.push({ effect: 'make-read-only', path });
    this.settings.push(path);
  }

  /** For programs that the client downloads. With none there yet, it downloads its own. */
  protectDownloads(folder: string): void {
    if (existsSync(folder) && readdirSync(folder).length > 0) this.protect(folder);
    else this.replace(folder);
  }

  share(name: string, folders: { real: string; copy: string }): void {
    this.sharedFiles.push(new SharedFile(join(folders.real, name), join(folders.copy, name)));
  }
}
