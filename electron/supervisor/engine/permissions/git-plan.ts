import { existsSync } from 'node:fs';
import {
  type Arguments,
  hasOption,
  nameSet,
  readArguments,
  valuesOf,
} from '../../base/shell-syntax/arguments';
import type { Word } from '../../base/shell-syntax/script';
import type { Subcommand } from '../../base/shell-syntax/subcommand';
import { gitValues, isGitTrue } from '../sandbox/git-config';
import { addressOf, type Direction, type GitAddress, GitRemotes } from '../sandbox/git-remotes';
import { findRepository, type Repository } from '../sandbox/git-repository';
import { realPathOf } from '../sandbox/real-path';
import { gitFolder, gitOf } from './git-commands';
import { isDeletingRefspec, isForcingRefspec, readPush } from './git-push';
import { pathOf, type Step } from './steps';

/** One URL that a step fetches from or pushes to. */
export interface GitContact {
  /** Absent where the command gives the URL itself, and for a submodule. */
  remote: string | undefined;
  /** After `insteadOf` and `pushurl`. It may hold a password. */
  url: string;
  address: GitAddress;
  direction: Direction;
  /** As the command has them, or else as the remote's configuration does. */
  refspecs: string[];
  /** The names of the command's options, such as `--tags`. */
  options: string[];
  forces: boolean;
  deletes: boolean;
}

/** What one git command of a line will need, as far as its words and the configuration show. */
export interface GitStepPlan {
  step: Step;
  subcommand: string;
  /** What follows the subcommand. */
  arguments: Arguments;
  /** Where it runs, after `cd` and `-C`. */
  folder: string;
  /** Absent where the folder is in none, or does not exist yet. */
  repository: Repository | undefined;
  contacts: GitContact[];
  /** The real path of the worktree that it adds or removes. */
  worktree?: { action: 'add' | 'remove'; folder: string };
  /** Present where it signs a commit or a tag. */
  signing?: { format: string; key: string | undefined };
}

/** Each folder costs a look at the disk, and a line can name any number of them. */
const MAX_PLANNED_STEPS = 64;
const COMMITTING = nameSet('commit merge rebase cherry-pick revert am pull');
const FETCH_OPTIONS =
  '--depth --deepen --shallow-since --shallow-exclude --filter -j --jobs -o --server-option --upload-pack --refmap --negotiation-tip';
const VALUED_OPTIONS = new Map([
  ['fetch', FETCH_OPTIONS],
  ['ls-remote', `${FETCH_OPTIONS} --sort`],
  ['pull', `${FETCH_OPTIONS} -s --strategy -X --strategy-option`],
  [
    'clone',
    `${FETCH_OPTIONS} -b --branch --origin -c --config --reference --template -u --separate-git-dir`,
  ],
  ['remote', '-t -m'],
  ['submodule', '-b --branch --name --depth --reference -j --jobs --filter'],
  ['worktree', '-b -B --reason --expire'],
  ['tag', '-m --message -F --file -u --local-user'],
  ['commit', '-m --message -F --file -C -c --author --date'],
  ['merge', '-m -F -s -X'],
  ['rebase', '-s -X -x --onto'],
  ['switch', '-c -C'],
  ['checkout', '-b -B'],
  ['restore', '-s --source'],
]);

function literals(words: readonly (Word | undefined)[]): string[] {
  return words.flatMap((word) => (word?.literal ? word.text : []));
}

/** The names or URLs that a command other than `push` fetches from. */
function fetchSources(subcommand: string, found: Arguments, remotes: GitRemotes): string[] {
  const [first, second, third] = found.operands;
  const named = (word: Word | undefined): string[] =>
    word ? literals([word]) : [remotes.defaultFor('fetch')];
  switch (`${subcommand} ${first?.text}`) {
    case 'remote add':
      return hasOption(found, '-f --fetch') ? literals([second]) : [];
    case 'remote update':
      return second ? literals(found.operands.slice(1)) : remotes.names;
    case 'remote show':
    case 'remote prune':
      return hasOption(found, '-n') ? [] : literals(found.operands.slice(1));
    case 'remote set-head':
      return third === undefined && hasOption(found, '-a --auto') ? literals([second]) : [];
    case 'submodule add':
      return literals([second]).map((url) => remotes.submoduleUrl(url));
    case 'submodule update':
      return remotes.submoduleUrls(hasOption(found, '--recursive'));
    case 'submodule foreach':
      return /\bgit (fetch|pull)\b/.test(literals(found.operands).join(' '))
        ? remotes.submoduleUrls(hasOption(found, '--recursive'))
        : [];
    case 'lfs fetch':
    case 'lfs pull':
      return named(second);
  }
  if (subcommand === 'clone') return literals([first]);
  if (!['fetch', 'pull', 'ls-remote'].includes(subcommand)) return [];
  if (hasOption(found, '--all')) return remotes.names;
  const own = hasOption(found, '--multiple') ? literals(found.operands) : named(first);
  const recurses =
    hasOption(found, '--recurse-submodules') || isGitTrue(remotes.value('submodule.recurse'));
  return recurses ? [...own, ...remotes.submoduleUrls(true)] : own;
}

type Intent = Omit<GitContact, 'remote' | 'url' | 'address'> & { target: string };

function pushIntents(words: Word[], remotes: GitRemotes): Intent[] {
  const push = readPush(words);
  if (push.remote?.literal === false) return [];
  const target = push.remote?.text ?? remotes.defaultFor('push');
  const given = push.refspecs.map((word) => word.text);
  const refspecs = given.length > 0 ? given : gitValues(remotes.settings, 'remote.push', target);
  const mirrors = isGitTrue(remotes.value('remote.mirror', target));
  const forces = push.forces || mirrors || refspecs.some(isForcingRefspec);
  const deletes = push.deletes || mirrors || refspecs.some(isDeletingRefspec);
  return [{ target, direction: 'push', refspecs, options: push.options, forces, deletes }];
}

function intentsOf(
  { name = '', words }: Subcommand,
  found: Arguments,
  remotes: GitRemotes,
): Intent[] {
  if (hasOption(found, '-h --help') && name !== 'ls-remote') return [];
  if (name === 'push') return pushIntents(words.slice(1), remotes);
  if (name === 'lfs' && words[1]?.text === 'push') return pushIntents(words.slice(2), remotes);
  const takesRefspecs = name === 'fetch' || name === 'pull';
  return fetchSources(name, found, remotes).map((target) => ({
    target,
    direction: 'fetch',
    refspecs: takesRefspecs ? found.operands.slice(1).map((word) => word.text) : [],
    options: found.options.map((option) => option.name),
    forces: false,
    deletes: false,
  }));
}

function signingOf(git: Subcommand, found: Arguments, remotes: GitRemotes): GitStepPlan['signing'] {
  const given = literals(valuesOf(git, '-c'));
  const setting = (name: string): string | undefined =>
    given.findLast((text) => text.toLowerCase().startsWith(`${name}=`))?.slice(name.length + 1) ??
    remotes.value(name);
  const makesTag = git.name === 'tag' && found.operands.length > 0 && !hasOption(found, '-d -l -v');
  const signs = makesTag
    ? hasOption(found, '-s --sign -u --local-user') || isGitTrue(setting('tag.gpgsign'))
    : COMMITTING.has(git.name ?? '') &&
      (hasOption(found, '-S --gpg-sign') || isGitTrue(setting('commit.gpgsign')));
  if (!signs || hasOption(found, '--no-gpg-sign --no-sign --abort --quit')) return undefined;
  const [key = setting('user.signingkey')] = literals(
    valuesOf(found, '-u --local-user --gpg-sign'),
  );
  return { format: setting('gpg.format') ?? 'openpgp', key };
}

function worktreeOf({ operands }: Arguments, from: string, home: string): GitStepPlan['worktree'] {
  const action = operands[0]?.text;
  const path = operands[1] && pathOf(operands[1], from, home);
  if (path === undefined || (action !== 'add' && action !== 'remove')) return undefined;
  return { action, folder: realPathOf(path) };
}

function assumeNewRemote(found: Arguments, remotes: GitRemotes): void {
  const [action, name, url] = literals(found.operands);
  if ((action !== 'add' && action !== 'set-url') || !name || !url) return;
  remotes.assume(hasOption(found, '--push') ? 'remote.pushurl' : 'remote.url', name, url);
}

/** The plan of each git command in a line. It reads git's files, and runs nothing. */
export function planGit(steps: readonly Step[], home: string): GitStepPlan[] {
  const known = new Map<string, GitRemotes>();
  /** For each worktree that the line itself adds, its repository's remotes. */
  const added = new Map<string, GitRemotes>();
  const remotesIn = (folder: string): GitRemotes => {
    const repository = existsSync(folder) ? findRepository(folder) : undefined;
    const key = repository?.gitDir ?? folder;
    const remotes = added.get(folder) ?? known.get(key) ?? new GitRemotes(repository, home);
    known.set(key, remotes);
    return remotes;
  };
  const gitSteps = steps.filter((step) => gitOf(step)?.name !== undefined);
  return gitSteps.slice(0, MAX_PLANNED_STEPS).flatMap((step) => {
    const git = gitOf(step);
    const named = gitFolder(step, home);
    if (git?.name === undefined || named === undefined) return [];
    const folder = realPathOf(named);
    const remotes = remotesIn(folder);
    const { repository } = remotes;
    const found = readArguments(git.words.slice(1), { valued: VALUED_OPTIONS.get(git.name) });
    if (git.name === 'remote') assumeNewRemote(found, remotes);
    const worktree = git.name === 'worktree' ? worktreeOf(found, folder, home) : undefined;
    if (worktree?.action === 'add') added.set(worktree.folder, remotes);
    const base = git.name === 'clone' ? folder : (repository?.root ?? folder);
    const contacts = intentsOf(git, found, remotes).flatMap(({ target, ...intent }) =>
      remotes.urlsOf(target, intent.direction).map((url) => ({
        ...intent,
        remote: remotes.names.includes(target) ? target : undefined,
        url,
        address: addressOf(url, base, home),
      })),
    );
    const signing = signingOf(git, found, remotes);
    return {
      step,
      subcommand: git.name,
      arguments: found,
      folder,
      repository,
      contacts,
      worktree,
      signing,
    };
  });
}
