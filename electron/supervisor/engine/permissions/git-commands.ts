import { hasOption, nameSet, readArguments, valuesOf } from '../../base/shell-syntax/arguments';
import { programOf } from '../../base/shell-syntax/script';
import { type Subcommand, subcommandOf } from '../../base/shell-syntax/subcommand';
import { isReadOnlyGit } from './read-only-git';
import { pathOf, type Step } from './steps';

const LOCAL_SUBCOMMANDS = nameSet(`
  add commit switch branch stash merge rebase checkout restore reset rm mv tag cherry-pick revert am
`);
/** These write the repository too, but are rare enough to take a card of their own. */
const OTHER_WRITERS = nameSet(`
  bisect gc notes pack-refs prune repack sparse-checkout update-index update-ref
`);
/** Subcommands of which only these actions write. */
const WRITING_ACTIONS = new Map([
  ['lfs', nameSet('checkout fetch install migrate prune pull push track uninstall update')],
  ['reflog', nameSet('delete expire')],
  ['remote', nameSet('add prune remove rename rm set-branches set-head set-url update')],
  ['submodule', nameSet('absorbgitdirs add deinit init set-url sync update')],
  ['worktree', nameSet('add lock move prune remove repair unlock')],
]);
/** The gate judges what these do to the configuration. */
const LOCAL_UPKEEP = ['config', 'remote', 'worktree', 'submodule init', 'submodule update'];
/** These record what the remote said. */
const SYNCING_SUBCOMMANDS = nameSet('fetch pull push');
const REMOTE_SUBCOMMANDS = nameSet('fetch pull push clone ls-remote remote submodule lfs');

export const LOCAL_GIT = {
  name: 'local git',
  patterns: [...LOCAL_SUBCOMMANDS, ...LOCAL_UPKEEP].map((subcommand) => `git ${subcommand} *`),
};

export function gitOf(step: Step): Subcommand | undefined {
  return programOf(step) === 'git' ? subcommandOf(step) : undefined;
}

export function contactsRemote(step: Step): boolean {
  return REMOTE_SUBCOMMANDS.has(gitOf(step)?.name ?? '');
}

/** Whether the command is sure to fail while the repository's data is read-only. */
export function writesRepository(step: Step, hasNetwork: boolean): boolean {
  const git = gitOf(step);
  if (git?.name === undefined) return false;
  if (SYNCING_SUBCOMMANDS.has(git.name)) return hasNetwork;
  const rest = git.words.slice(1);
  if (hasOption(readArguments(rest.slice(0, 1)), '-h --help')) return false;
  const actions = WRITING_ACTIONS.get(git.name);
  if (actions) return actions.has(readArguments(rest).operands[0]?.text ?? '');
  if (git.name === 'config') {
    const isElsewhere = hasOption(readArguments(rest), '--global --system -f --file');
    return !isElsewhere && !isReadOnlyGit(git.words);
  }
  if (git.name === 'apply') return hasOption(readArguments(rest), '--index --cached -3 --3way');
  const isWriter = LOCAL_SUBCOMMANDS.has(git.name) || OTHER_WRITERS.has(git.name);
  return isWriter && !isReadOnlyGit(git.words);
}

/** `npm version` changes `package.json` before it commits, so a second try would skip a version. */
export function tagsVersion(step: Step): boolean {
  if (!['npm', 'pnpm'].includes(programOf(step) ?? '')) return false;
  const found = readArguments(step.words.slice(1));
  const [action, version] = found.operands;
  const isPlain = !hasOption(found, '--no-git-tag-version -h --help');
  return action?.text === 'version' && version !== undefined && isPlain;
}

/** The folder from which git looks for its repository. */
export function gitFolder(step: Step, home: string): string | undefined {
  const moves = valuesOf(gitOf(step) ?? { options: [] }, '-C');
  return moves.reduce((folder, move) => pathOf(move, folder, home), step.folder);
}
