import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { hasOption, nameSet, valuesOf } from '../../base/shell-syntax/arguments';
import type { GitStepPlan } from '../../engine/permissions/git-plan';
import { AGENT_CLIENT_SETTINGS } from '../../engine/sandbox/built-in-protections';
import { clientFilePowers } from '../../engine/sandbox/client-powers';
import { readGitFile } from '../../engine/sandbox/git-config';
import { GitRemotes } from '../../engine/sandbox/git-remotes';
import { currentBranch, type Repository } from '../../engine/sandbox/git-repository';
import { addedPowers } from '../../engine/sandbox/powers';
import type { GuardedChange } from './change-cards';

const CHECKING_OUT = nameSet(
  'switch checkout merge rebase pull reset restore stash cherry-pick revert sparse-checkout',
);
/** These can also put a changed file back as HEAD has it. */
const RESTORING = nameSet('checkout reset restore stash');
const MAX_REVISIONS = 12;
const MAX_FILES = 200;
const GIT_TIMEOUT_MS = 10_000;
const LINK_MODE = '120000';

/** By path from the workspace. */
type Tree = Map<string, { mode: string; id: string }>;

/** What a line's checkouts will do to the agent clients' settings that git tracks. */
export interface IncomingSettings {
  /** The protected files and folders that git must be able to replace. */
  paths: string[];
  /** Present where the new content can run a program or widen permissions. */
  change: GuardedChange | undefined;
  /** The files of the refs that the line may fetch and then check out. */
  fetchedRefs: string[];
  /** The same as `change`, for the commit that one of those refs is about to name. */
  changeAt(commit: string): Promise<GuardedChange | undefined>;
}

/** The revisions whose files a step may bring in. Operands that name none are dropped later. */
function revisionsOf({ subcommand, arguments: found, contacts }: GitStepPlan): string[] {
  const words = [...found.operands, ...valuesOf(found, '--source --onto')];
  const named = words
    .filter((word) => word.literal)
    .map(({ text }) => (text === '-' ? '@{-1}' : text));
  if (hasOption(found, '--abort --continue --skip')) return ['HEAD', 'ORIG_HEAD', 'REBASE_HEAD'];
  switch (subcommand) {
    case 'switch':
    case 'checkout':
      // Git makes a branch from a remote's branch of the same name.
      return named.flatMap((name) => [name, `origin/${name}`]);
    case 'pull':
      return [named[1] ? `${contacts[0]?.remote}/${named[1]}` : '@{upstream}'];
    case 'stash':
      return /^(pop|apply)$/.test(named[0] ?? '') ? [named[1] ?? 'stash'] : [];
    case 'sparse-checkout':
      return [];
    case 'revert':
      return named.map((name) => `${name}^`);
    default:
      return named.length > 0 || RESTORING.has(subcommand) ? named : ['@{upstream}'];
  }
}

/** Whether a step may write a file as HEAD has it, where the workspace has another or none. */
function mayRestore({ subcommand, arguments: found }: GitStepPlan, name: string): boolean {
  if (subcommand !== 'sparse-checkout') return RESTORING.has(subcommand);
  const [action, ...folders] = found.operands.map(({ text }) => text);
  const [top = ''] = name.split('/');
  return action === 'disable' || folders.some((folder) => folder.includes(top));
}

function isBlobOf(id: string, text: string): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${Buffer.byteLength(text)}\0${text}`).digest('hex') === id;
}

/** Reads a repository's objects with commands that run no hook, filter or fetch. */
class ObjectReader {
  constructor(
    private readonly repository: Repository,
    private readonly workspace: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Undefined where the name is no revision. */
  async settingsAt(revision: string): Promise<Tree | undefined> {
    const { root } = this.repository;
    const paths = AGENT_CLIENT_SETTINGS.map((name) => relative(root, join(this.workspace, name)));
    const listing = await this.git('ls-tree', '-rz', '--full-tree', '--', revision, ...paths);
    if (listing === undefined) return undefined;
    const tree: Tree = new Map();
    for (const [, mode = '', id = '', path = ''] of listing.matchAll(
      /(\d+) blob (\w+)\t([^\0]+)/g,
    )) {
      tree.set(relative(this.workspace, join(root, path)), { mode, id });
    }
    return tree;
  }

  text(id: string): Promise<string | undefined> {
    return this.git('cat-file', 'blob', id);
  }

  private async git(...words: string[]): Promise<string | undefined> {
    const guards = ['-c', 'protocol.allow=never', '-c', 'core.fsmonitor=false'];
    const argv = [`--git-dir=${this.repository.gitDir}`, ...guards, ...words];
    const env = { ...this.env, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
    const options = { cwd: '/', env, timeout: GIT_TIMEOUT_MS };
    return promisify(execFile)('git', argv, options).then(
      ({ stdout }) => stdout,
      () => undefined,
    );
  }
}

function differences(head: Tree, tree: Tree): [string, Tree][] {
  return [...new Set([...head.keys(), ...tree.keys()])]
    .filter((name) => head.get(name)?.id !== tree.get(name)?.id)
    .map((name) => [name, tree]);
}

/** The files of the remote-tracking branches among the revisions. */
function trackingRefs(revisions: string[], repository: Repository, home: string): string[] {
  const remotes = new GitRemotes(repository, home);
  const branch = currentBranch(repository);
  const merged = remotes.value('branch.merge', branch)?.replace(/^refs\/heads\//, '');
  const upstream = `${remotes.value('branch.remote', branch)}/${merged}`;
  return revisions
    .map((revision) => (/^@\{u(pstream)?\}$/.test(revision) ? upstream : revision))
    .filter((name) => remotes.names.some((remote) => name.startsWith(`${remote}/`)))
    .map((name) => join(repository.commonDir, 'refs/remotes', name));
}

async function guardedChange(
  incoming: [string, Tree][],
  workspace: string,
  reader: ObjectReader,
): Promise<GuardedChange | undefined> {
  const files: GuardedChange['files'] = [];
  const seen = new Set<string>();
  for (const [name, tree] of incoming.slice(0, MAX_FILES)) {
    const entry = tree.get(name);
    if (entry === undefined || seen.has(name + entry.id)) continue;
    seen.add(name + entry.id);
    const path = join(workspace, name);
    const before = readGitFile(path);
    const after = await reader.text(entry.id);
    if (after === undefined) continue;
    const powers = addedPowers(clientFilePowers(name, before), clientFilePowers(name, after));
    if (entry.mode === LINK_MODE) files.push({ path, before, after: `(a link to ${after})\n` });
    else if (powers.length > 0) files.push({ path, before, after });
  }
  if (files.length === 0) return undefined;
  const names = [...new Set(files.map(({ path }) => relative(workspace, path)))];
  return {
    summary: `check out agent settings that can run a program or widen permissions: ${names.join(', ')}`,
    files,
    warnings: ['Agent clients follow these settings outside the sandbox.'],
  };
}

/** Undefined where the line checks nothing out. */
export async function findIncomingSettings(
  plans: GitStepPlan[],
  workspace: string,
  repository: Repository,
  { env, home }: { env: NodeJS.ProcessEnv; home: string },
): Promise<IncomingSettings | undefined> {
  const own = plans.filter((plan) => plan.repository?.root === repository.root);
  const checkouts = own.filter(({ subcommand }) => CHECKING_OUT.has(subcommand));
  if (checkouts.length === 0) return undefined;
  const reader = new ObjectReader(repository, workspace, env);
  const revisions = [...new Set(checkouts.flatMap(revisionsOf))].slice(0, MAX_REVISIONS);
  const [head = new Map(), ...others] = await Promise.all(
    ['HEAD', ...revisions].map((revision) => reader.settingsAt(revision)),
  );
  const trees = others.filter((tree) => tree !== undefined);

  const incoming = trees.flatMap((tree) => differences(head, tree));
  for (const [name, { id, mode }] of head) {
    if (mode === LINK_MODE || !checkouts.some((plan) => mayRestore(plan, name))) continue;
    if (!isBlobOf(id, readGitFile(join(workspace, name)))) incoming.push([name, head]);
  }
  // What a fetch brings is not known yet, so every tracked one opens.
  const fetches = own.some(({ contacts }) =>
    contacts.some(({ direction }) => direction === 'fetch'),
  );
  // A sparse checkout removes files in which no two commits differ.
  const opensAll = fetches || checkouts.some(({ subcommand }) => subcommand === 'sparse-checkout');
  const names: string[] = [...incoming.map(([name]) => name), ...(opensAll ? head.keys() : [])];
  const paths = AGENT_CLIENT_SETTINGS.filter((top) =>
    names.some((name) => name.split('/')[0] === top),
  );
  return {
    paths: paths.map((name) => join(workspace, name)),
    change: await guardedChange(incoming, workspace, reader),
    fetchedRefs: fetches ? trackingRefs(revisions, repository, home) : [],
    changeAt: async (commit) => {
      const tree = await reader.settingsAt(commit);
      return tree && guardedChange(differences(head, tree), workspace, reader);
    },
  };
}
