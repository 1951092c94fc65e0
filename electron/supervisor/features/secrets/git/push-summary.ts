import { spawnSync } from 'node:child_process';
import type { CommandCard } from '@shared/approval';
import { formatCount } from '@shared/display/quantities';
import { shortRemote } from '@shared/secret-grant';
import { writesRepository } from '../../../engine/permissions/git-commands';
import type { GitContact, GitStepPlan } from '../../../engine/permissions/git-plan';
import type { Environment } from '../../../engine/sessions/environment';
import { repositoryQuery } from './repository-query';

/** A card is made in one go, so the supervisor waits for each answer. */
const QUERY_TIMEOUT_MS = 1000;
const MAX_DESCRIBED_REFS = 3;
const WHOLESALE: Record<string, string> = {
  '--all': 'every branch',
  '--branches': 'every branch',
  '--mirror': 'every branch and tag, and deletes all others',
  '--tags': 'every tag',
};

type Ask = (...args: string[]) => string | undefined;

function askerIn(folder: string, outsideEnv: Environment): Ask {
  return (...question) => {
    const { args, env } = repositoryQuery(folder, question, outsideEnv);
    const options = { cwd: '/', env, timeout: QUERY_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
    const { status, stdout } = spawnSync('git', args, options);
    return status === 0 ? stdout.toString().trim() : undefined;
  };
}

/** By what the repository last heard from the remote. */
function describeRefspec(refspec: string, { remote, options }: GitContact, ask: Ask): string {
  const [source = '', given] = refspec.replace(/^\+/, '').split(':');
  if (source === '' || options.includes('--delete') || options.includes('-d')) {
    return `the deletion of ${given ?? source}`;
  }
  const fullName = source.startsWith('-')
    ? undefined
    : ask('rev-parse', '--symbolic-full-name', source, '--');
  if (fullName === undefined) return `${refspec}, as it is by then`;
  const target = given ?? fullName.replace(/\s*--$/, '');
  if (target.startsWith('refs/tags/')) return `the tag ${target.slice('refs/tags/'.length)}`;
  const branch = target.replace(/^refs\/heads\//, '');
  const tracking = `refs/remotes/${remote}/${branch}`;
  const isKnown = remote !== undefined && ask('show-ref', '--verify', tracking) !== undefined;
  const sent = ask(
    'rev-list',
    '--count',
    source,
    '--not',
    isKnown ? tracking : `--remotes=${remote}`,
    '--',
  );
  if (sent === undefined || remote === undefined) return `${source}, to ${branch}`;
  const commits = formatCount(Number(sent), 'commit');
  if (!isKnown) return `${commits}, to a new branch, ${branch}`;
  const lost = Number(ask('rev-list', '--count', tracking, '--not', source, '--') ?? 0);
  return `${commits}, to ${branch}${lost > 0 ? `, which has ${lost} that this lacks` : ''}`;
}

/** What the first push of a line would send. */
export function summarizePush(
  plans: readonly GitStepPlan[],
  env: Environment,
): CommandCard['push'] {
  const pushes = plans.flatMap((plan) =>
    plan.contacts
      .filter(({ direction }) => direction === 'push')
      .map((contact) => ({ plan, contact })),
  );
  const [first] = pushes;
  if (first === undefined) return undefined;
  const { plan, contact } = first;
  const wholesale = contact.options.flatMap((option) => WHOLESALE[option] ?? []);
  const refspecs = contact.refspecs.length + wholesale.length > 0 ? contact.refspecs : ['HEAD'];
  const ask = askerIn(plan.folder, env);
  const described = refspecs
    .slice(0, MAX_DESCRIBED_REFS)
    .map((each) => describeRefspec(each, contact, ask));
  const earlier = plans.slice(0, plans.indexOf(plan));
  const parts = [
    ...wholesale,
    ...described,
    refspecs.length > described.length && `${refspecs.length - described.length} more`,
    earlier.some(({ step }) => writesRepository(step, true)) && 'and what this line commits first',
    pushes.length > 1 && `and ${formatCount(pushes.length - 1, 'further push', 'further pushes')}`,
  ];
  const remote = contact.remote ?? shortRemote(contact.url);
  return { remote, sends: parts.filter(Boolean).join('; ') };
}
