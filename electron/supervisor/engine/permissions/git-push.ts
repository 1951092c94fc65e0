import { hasOption, readArguments, valuesOf } from '../../base/shell-syntax/arguments';
import type { Word } from '../../base/shell-syntax/script';
import { programOf } from '../../base/shell-syntax/script';
import { subcommandOf } from '../../base/shell-syntax/subcommand';

const VALUED = '-o --push-option --repo --receive-pack --exec';
/** The usual ways to name the present branch, whose name can hold no `:`. */
const PRESENT_BRANCH =
  /^\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)\)$/;

/** The arguments of one `git push`. */
export interface Push {
  remote: Word | undefined;
  refspecs: Word[];
  /** The names of its options, such as `--tags`. */
  options: string[];
  forces: boolean;
  deletes: boolean;
  /** A computed word could turn out to force or to delete. */
  uncertain: boolean;
}

export function isForcingRefspec(refspec: string): boolean {
  return refspec.startsWith('+');
}

/** A lone `:` pushes the matching branches, and deletes none. */
export function isDeletingRefspec(refspec: string): boolean {
  return /^\+?:./.test(refspec);
}

/** `words` follow the subcommand. */
export function readPush(words: readonly Word[]): Push {
  const found = readArguments(words, { valued: VALUED });
  const [remote = valuesOf(found, '--repo')[0], ...refspecs] = found.operands;
  const starts = refspecs.map((word) => word.prefix);
  const isOpen = (word: Word): boolean =>
    !word.literal && /^(-|:?$)/.test(word.prefix) && !PRESENT_BRANCH.test(word.text);
  return {
    remote,
    refspecs,
    options: found.options.map((option) => option.name),
    forces:
      hasOption(found, '-f --force --force-with-lease --mirror') || starts.some(isForcingRefspec),
    deletes: hasOption(found, '-d --delete --prune --mirror') || starts.some(isDeletingRefspec),
    uncertain: words.some(isOpen),
  };
}

/** Whether a command's words are a push that may overwrite or delete commits of the remote. */
export function mayDiscardRemoteWork(words: Word[]): boolean {
  const git = programOf({ words }) === 'git' ? subcommandOf({ words }) : undefined;
  if (git?.name !== 'push') return false;
  const { forces, deletes, uncertain } = readPush(git.words.slice(1));
  return forces || deletes || uncertain;
}
