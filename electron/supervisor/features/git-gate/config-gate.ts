import { isUtf8 } from 'node:buffer';
import { constants } from 'node:os';
import { basename, dirname, relative } from 'node:path';
import { messageOf } from '@shared/errors';
import { isPlainGitConfig } from '../../engine/sandbox/git-config';
import { isWithin } from '../../engine/sandbox/real-path';
import type { ChangeCards } from './change-cards';
import { type ConfigPlace, guardedChanges } from './config-changes';
import type { ConfigWriter } from './config-writer';
import { DONE, LEAVE_TO_KERNEL } from './held-calls';
import { PinnedFolder } from './pinned-folder';

/** From a granted git folder. A branch can be named `config` too, under `refs` and `logs`. */
const CONFIG_FILE = /^(?!.*\/refs\/)(modules\/.+\/|worktrees\/[^/]+\/)?config(\.worktree)?$/s;
const RUNS_OUTSIDE =
  'Your own git follows this setting outside the sandbox. Whatever it names in the workspace, the agent may be able to change.';

export interface ConfigGateParts {
  /** The git folders that the command may write. */
  gitFolders: string[];
  place: Omit<ConfigPlace, 'file'>;
  writer: ConfigWriter;
  cards: ChangeCards;
  /** Hears of a file right after it has taken a change that a card allowed. */
  allowed(path: string): void;
}

async function replaceConfig(
  file: string,
  parts: ConfigGateParts,
  signal: AbortSignal,
): Promise<number> {
  using folder = new PinnedFolder(dirname(file));
  const name = basename(file);
  // Each is read once, so the bytes that are judged are the bytes that are written.
  const next = folder.read(`${name}.lock`);
  if (next === undefined) return LEAVE_TO_KERNEL;
  const old = folder.read(name) ?? Buffer.alloc(0);
  const encoding = isUtf8(old) && isUtf8(next) ? 'utf8' : 'latin1';
  const [before, after] = [old.toString(encoding), next.toString(encoding)];

  const changes = guardedChanges(before, after, { ...parts.place, file });
  if (!isPlainGitConfig(after) && before !== after) changes.push('text that cannot be judged');
  if (changes.length > 0) {
    const summary = `change git's configuration: ${changes.join('; ')}`;
    const change = { summary, files: [{ path: file, before, after }], warnings: [RUNS_OUTSIDE] };
    const refusal = await parts.cards.refusalOf(change, signal);
    if (refusal !== undefined) {
      parts.cards.tell(
        `${file} did not take this change: ${changes.join('; ').slice(0, 600)}. ${refusal}`,
      );
      return constants.errno.EPERM;
    }
  }
  await parts.writer.write(folder, name, old, next);
  if (changes.length > 0) parts.allowed(file);
  return DONE;
}

/** Answers git's rename of `FILE.lock` over a configuration file. */
export async function answerConfigRename(
  file: string,
  parts: ConfigGateParts,
  signal: AbortSignal,
): Promise<number> {
  const isGranted = (folder: string): boolean =>
    isWithin(file, folder) && CONFIG_FILE.test(relative(folder, file));
  if (!parts.gitFolders.some(isGranted)) return LEAVE_TO_KERNEL;
  try {
    return await replaceConfig(file, parts, signal);
  } catch (error) {
    parts.cards.tell(`${file} could not be written: ${messageOf(error)}.`);
    return constants.errno.EIO;
  }
}
