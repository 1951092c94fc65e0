import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Hint } from '@shared/execution';
import { accessTo } from '../mount-plan';
import { grantRefusal } from '../protected-paths';
import { entryAt, isWithin } from '../real-path';
import type { Failure } from './failure';
import { gitHint } from './git-hints';
import { makeHint } from './hint';
import { namedPathsIn, pathsIn } from './named-paths';
import { REFUSED_ERROR } from './network-hints';
import { pathRequest } from './requests';
import { isTooWide, writeAdvice } from './write-advice';

/** Node reports a refused `mkdir -p` as a missing file. */
const WRITE_ERROR =
  /read-only file ?system|\bEROFS\b|resource busy|\bEBUSY\b|\bENOENT\b.*, mkdir '/i;
export const READ_ERROR =
  /no such file|\bENOENT\b|permission denied|\bEACCES\b|not found|cannot find/i;

function inPlaceHint(path: string, failure: Failure): Hint | undefined {
  const file = failure.authority.grants.paths.find(
    (grant) =>
      grant.scope === 'file' && grant.access === 'write' && dirname(grant.path) === dirname(path),
  )?.path;
  if (!file) return undefined;
  const folder = dirname(file);
  const otherwise = isTooWide(folder, failure)
    ? `as all of ${folder} is far too much to ask for.`
    : `or ask for the folder. ${pathRequest('write', folder)}`;
  return makeHint(
    'filesystem',
    `The grant lets ${file} be written in place only, and opens nothing beside it.`,
    `\`sed -i\` and most editors replace a file with a new one, which needs its folder. Write in place (\`cat NEW > FILE\`), ${otherwise}`,
  );
}

export function writeHint(failure: Failure): Hint | undefined {
  const { plan, authority, paths } = failure;
  const isGrantedFile = (path: string): boolean =>
    authority.grants.paths.some((grant) => grant.scope === 'file' && grant.path === path);
  const named = namedPathsIn(failure, WRITE_ERROR).find(
    ({ path }) => accessTo(plan, path) !== 'write' || isGrantedFile(path),
  );
  if (!named) return undefined;
  const { path } = named;
  const advice = grantRefusal(paths, path, 'write') ?? writeAdvice(named, failure);
  return (
    gitHint(path, failure) ??
    inPlaceHint(path, failure) ??
    makeHint('filesystem', `${path} is not writable in this sandbox (${authority.tier}).`, advice)
  );
}

export function socketHint(failure: Failure): Hint | undefined {
  const error = new RegExp(`${READ_ERROR.source}|${REFUSED_ERROR.source}`, 'i');
  const granted = failure.authority.grants.paths.map((grant) => grant.path);
  const path = pathsIn(failure, error).find(
    (named) => entryAt(named)?.isSocket() && !granted.includes(named),
  );
  if (!path) return undefined;
  const advice = grantRefusal(failure.paths, path, 'read') ?? pathRequest('write', path);
  return makeHint(
    'filesystem',
    `${path} is a socket outside this command's sandbox.`,
    `The session's commands can share sockets in $TMPDIR; any other needs a grant by name. ${advice}`,
  );
}

export function readHint(failure: Failure): Hint | undefined {
  const { plan, paths } = failure;
  for (const path of pathsIn(failure, READ_ERROR)) {
    if (accessTo(plan, path) !== 'hidden') continue;
    const advice = grantRefusal(paths, path, 'read') ?? pathRequest('read', path);
    if ([...paths.sealed, ...paths.unreadable].some((folder) => isWithin(path, folder))) {
      return makeHint('filesystem', `${path} is protected in this sandbox.`, advice);
    }
    if (!existsSync(path)) continue;
    const reason = isWithin(path, '/tmp')
      ? "/tmp here is the session's own temp folder. Share files through $TMPDIR, which has the same path inside and outside"
      : 'the sandbox hides its folder';
    return makeHint('filesystem', `${path} exists on the host, but ${reason}.`, advice);
  }
  return undefined;
}
