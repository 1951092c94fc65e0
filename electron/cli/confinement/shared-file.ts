import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf } from '@shared/errors';
import { randomId } from '../../supervisor/base/runtime/ids';
import { readPlainBytes } from '../../supervisor/base/runtime/plain-file';
import { realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { watchPaths } from './path-watcher';

const MAX_BYTES = 64 * 1024 * 1024;

/** Undefined for all but a plain file. The client could put a link to a secret, or a pipe, there. */
export function readPlainFile(path: string): string | undefined {
  return readPlainBytes(path, { maxBytes: MAX_BYTES })?.toString();
}

/** Writes through no link at `path`, and shows no reader half of the text. */
export function replaceFile(path: string, text: string): void {
  const draft = `${path}.${randomId(8)}`;
  writeFileSync(draft, text, { flag: 'wx', mode: 0o600 });
  try {
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Keeps a file of the user's, such as a login, the same as the client's copy. A client replaces it
 * by a rename, which a mount of the file would refuse.
 */
export class SharedFile {
  private agreed: string | undefined;

  constructor(
    private readonly real: string,
    private readonly copy: string,
  ) {
    this.update();
  }

  /** Gives the function to call once the client has ended. */
  keepUpdated(): () => void {
    const attempt = (hasEnded: boolean): void => {
      try {
        this.update({ hasEnded });
      } catch (error) {
        // Until then the client has the terminal, and the next look tries again.
        if (hasEnded) console.error(`watchdeck: ${this.real} was not saved. ${messageOf(error)}`);
      }
    };
    const stopWatching = watchPaths([realPathOf(this.real), this.copy], () => attempt(false));
    return (): void => {
      stopWatching();
      attempt(true);
    };
  }

  /** A removal counts only once the client has ended, as it can be one step of a save. */
  private update({ hasEnded } = { hasEnded: false }): void {
    const real = realPathOf(this.real);
    const [outside, inside] = [readPlainFile(real), readPlainFile(this.copy)];
    // A file is empty for a moment while it is written in place.
    if (outside === '' || inside === '') return;
    if (outside !== this.agreed) this.save(this.copy, outside);
    else if (inside !== this.agreed && (inside !== undefined || hasEnded)) this.save(real, inside);
  }

  private save(path: string, text: string | undefined): void {
    if (text === undefined) rmSync(path, { force: true });
    else replaceFile(path, text);
    this.agreed = text;
  }
}
