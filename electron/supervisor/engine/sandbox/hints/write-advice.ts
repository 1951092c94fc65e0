import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expandHome } from '../../../base/config/fields';
import { isBroadFolder } from '../broad-folders';
import { isWithin, pathsBetween, realPathOf } from '../real-path';
import type { Failure } from './failure';
import type { NamedPath } from './named-paths';
import { pathRequest } from './requests';

/** Under the home folder, these hold one folder for each of many programs. */
const SHARED_IN_HOME = ['.local/state', '.cache', 'Library/Caches', 'Library/Application Support'];
const SYSTEM_FOLDER = /^\/[^/]*$|^\/(usr|var)\/(local|lib|share|tmp|log|cache)$/;
const MAX_ENTRIES = 200;

const FOLDER_OPERATION =
  /mkdir|makedirs|CreateDirectory|(create|creating|make) .{0,30}(director|folder|dir\b)/i;
/** The next run would choose another name, so a grant for this one cures nothing. */
const TEMPORARY_NAME = /^(sed|tmp|temp|\.tmp|_tmp|cargo-install)[\w.-]{6,}$|\.te?mp\b|\.lock$/;

function holdsRepositories(folder: string): boolean {
  try {
    const names = readdirSync(folder).slice(0, MAX_ENTRIES);
    return names.some((name) => existsSync(join(folder, name, '.git')));
  } catch {
    return false;
  }
}

/** Whether a folder holds far more than one tool's files. */
export function isTooWide(folder: string, { home, cwd }: Failure): boolean {
  return (
    isBroadFolder(folder, home) ||
    SHARED_IN_HOME.some((name) => isWithin(join(realPathOf(home), name), folder)) ||
    SYSTEM_FOLDER.test(folder) ||
    isWithin(dirname(cwd), folder) ||
    holdsRepositories(folder)
  );
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function isWritableOnHost(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** `mkdir -p` names only the first folder that it could not make. The command has the rest. */
function intendedPath(path: string, { command, home }: Failure): string {
  const words = command.match(/[^\s;&|<>'"]+/g) ?? [];
  const named = words.map((word) => expandHome(word.replace(/^\$HOME\b/, '~'), realPathOf(home)));
  return named.find((word) => word.startsWith(`${path}/`))?.replace(/\/+$/, '') ?? path;
}

/** A hidden folder in the home folder belongs to one tool, which writes more than one file there. */
function isToolsOwn(folder: string, failure: Failure): boolean {
  return folder.startsWith(`${realPathOf(failure.home)}/.`) && !isTooWide(folder, failure);
}

function grantForExisting(path: string, failure: Failure): string | undefined {
  // A tool opens its lock or its own records first, and goes on to the files beside them.
  const isBookkeeping = /^\.|lock$/.test(basename(path));
  if (isBookkeeping && isToolsOwn(dirname(path), failure)) return dirname(path);
  return isTooWide(path, failure) ? undefined : path;
}

/** What to ask for so that a missing path can be made. A folder to create ends in a slash. */
function grantForMissing(named: NamedPath, failure: Failure): string | undefined {
  const existing = nearestExisting(named.path);
  const isFolder = FOLDER_OPERATION.test(named.message);
  const path = isFolder ? intendedPath(named.path, failure) : named.path;
  const isTemporary = TEMPORARY_NAME.test(basename(path));
  const toMake = [...pathsBetween(existing, path), ...(isFolder && !isTemporary ? [path] : [])];
  if (isToolsOwn(existing, failure)) return existing;
  if (toMake.length === 0 && !isTooWide(existing, failure)) return existing;
  const folder = toMake.find((candidate) => !isTooWide(candidate, failure));
  if (folder) return `${folder}/`;
  return isFolder || isTemporary ? undefined : path;
}

/** The one request that lets a refused write through, or why there is none. */
export function writeAdvice(named: NamedPath, failure: Failure): string {
  const { path } = named;
  const existing = nearestExisting(path);
  const elsewhere =
    'Point the program at the workspace or $TMPDIR; most obey HOME or an XDG_ variable.';
  if (!isWritableOnHost(existing)) {
    return `The user cannot write ${existing} outside it either, so no grant helps. ${elsewhere}`;
  }
  const wanted =
    existing === path ? grantForExisting(path, failure) : grantForMissing(named, failure);
  if (wanted !== undefined) return pathRequest('write', wanted);
  return `It would take a grant for all of ${existing}, which opens far too much. ${elsewhere}`;
}
