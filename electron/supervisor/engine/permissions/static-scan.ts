import { basename, isAbsolute, join } from 'node:path';
import type { Grants, Tier } from '@shared/boundary';
import { literalWord, programOf, type Word } from '../../base/shell-syntax/script';
import { grantRefusal, type ProtectedPaths } from '../sandbox/protected-paths';
import { isWithin, realPathOf } from '../sandbox/real-path';
import { pathOf, type Step } from './steps';
import { writeTargets } from './write-targets';

/** `C:\x`, `C:/x`, `\x` and `\\server\share`: never inside a POSIX workspace. */
const WINDOWS_ROOT = /^([A-Za-z]:|\\)/;
const TEMP_VARIABLE = /^\$(TMPDIR|\{TMPDIR\})(?=\/|$)/;
const REMOVERS = ['rm', 'rmdir', 'mv'];
const OWN_FILES = "belongs to Watchdeck's own files";

export interface ScanScope {
  tier: Tier;
  workspace: string;
  home: string;
  /** The session's temp folder. */
  temp: string;
  /** The other folders that `workspace-write` may write. */
  scratch: string[];
  protection: ProtectedPaths;
  grants: Grants;
}

/** A glob stands for some file in its folder. Undefined where only the run decides. */
function locate(target: Word, step: Step, scope: ScanScope): string | undefined {
  const text = target.text
    .replace(TEMP_VARIABLE, () => scope.temp)
    .replace(/^\$(PWD|\{PWD\})/, '.');
  const fixed = text.replace(/^\$(HOME|\{HOME\})/, '~');
  const isComputed = !target.literal && /[$`…]/.test(fixed);
  if (isComputed && target.prefix === '') return undefined;
  const path = pathOf(
    literalWord(isComputed ? `${target.prefix}*` : fixed),
    step.folder,
    scope.home,
  );
  if (path === undefined) return undefined;
  // Removing a link leaves its target alone.
  const isLinkItself = REMOVERS.includes(programOf(step) ?? '') && !target.text.endsWith('/');
  return isLinkItself ? join(realPathOf(join(path, '..')), basename(path)) : realPathOf(path);
}

function objectionTo(path: string, removes: boolean, scope: ScanScope): string | undefined {
  const { sealed, neverWritable, unreadable, readOnly } = scope.protection;
  const touches = (guarded: string): boolean =>
    isWithin(path, guarded) || (removes && isWithin(guarded, path));
  const opened = scope.grants.paths.filter(
    (grant) => grant.access === 'write' && isWithin(path, grant.path),
  );
  if (isWithin(path, scope.temp)) return undefined;
  if ([...sealed, ...neverWritable].some(touches)) return OWN_FILES;
  const isClosed = (guarded: string): boolean =>
    touches(guarded) && !opened.some((grant) => isWithin(grant.path, guarded));
  if ([...unreadable, ...readOnly].some(isClosed)) return 'is protected';
  if (opened.length > 0) return undefined;
  if (scope.tier === 'read-only') return 'cannot be written in this tier';
  const isWritable = [scope.workspace, ...scope.scratch].some((root) => isWithin(path, root));
  return isWritable ? undefined : 'is outside the workspace';
}

interface Objection {
  text: string;
  /** Whether a grant could let the write through. */
  isGrantable: boolean;
}

function objectionToTarget(target: Word, step: Step, scope: ScanScope): Objection | undefined {
  const spelling = target.source ?? target.text;
  const isRooted = WINDOWS_ROOT.test(target.text) || /^\\[\w\\]/.test(spelling);
  if (isRooted && !(isAbsolute(target.text) && /^[A-Za-z]:/.test(target.text))) {
    return { text: `${spelling} is outside the workspace`, isGrantable: false };
  }
  const path = locate(target, step, scope);
  if (path === undefined) {
    if (scope.tier !== 'read-only') return undefined;
    return { text: `${target.text} cannot be written in this tier`, isGrantable: false };
  }
  const objection = objectionTo(path, REMOVERS.includes(programOf(step) ?? ''), scope);
  if (objection === undefined) return undefined;
  const isGrantable = objection !== OWN_FILES && !grantRefusal(scope.protection, path, 'write');
  return { text: `${path} ${objection}`, isGrantable };
}

/**
 * Stands in for the kernel where it cannot confine: refuses the writes past the tier that the text
 * shows. It misses whatever a program does on its own account, and is reported as `partial`.
 */
export function scanRefusal(steps: readonly Step[], scope: ScanScope): string | undefined {
  for (const step of steps) {
    for (const target of writeTargets(step)) {
      const objection = objectionToTarget(target, step, scope);
      if (objection === undefined) continue;
      const advice = objection.isGrantable
        ? 'If the write is needed, request that path in additional_permissions.'
        : 'No grant lets that write through.';
      return `⛔ [sandbox:${scope.tier}] ${objection.text}, so the command was not executed. ${advice}`;
    }
  }
  return undefined;
}
