import { delimiter, isAbsolute } from 'node:path';
import type { Authority } from '@shared/boundary';
import { KIB } from '@shared/limits';
import { parseShell } from '../../base/shell-syntax/parser';
import type { LiveExecution } from '../../engine/executions/live-execution';
import { isReadOnly } from '../../engine/permissions/read-only';
import { hasSideEffect } from '../../engine/permissions/step-coverage';
import { isWithin } from '../../engine/sandbox/real-path';

/** Parsing a longer command costs more than a checkpoint. */
const MAX_PARSED_CHARS = 2 * KIB;

export function mayWrite({ tier, confinement, grants }: Authority): boolean {
  const isLocked = tier === 'read-only' && confinement === 'kernel';
  return !isLocked || grants.paths.some(({ access }) => access === 'write');
}

/** A search path that leads into the workspace could give `cat` another meaning. */
export function isProvenToOnlyRead(
  command: string,
  searchPath: string,
  workspace: string,
): boolean {
  if (command.length > MAX_PARSED_CHARS) return false;
  const isTrusted = (folder: string): boolean => isAbsolute(folder) && !isWithin(folder, workspace);
  const { commands, unreadable, dynamic } = parseShell(command);
  return (
    unreadable === undefined &&
    dynamic === undefined &&
    commands.every((each) => isReadOnly(each) && !hasSideEffect({ ...each, folder: undefined })) &&
    searchPath.split(delimiter).every(isTrusted)
  );
}

/** What a command did or could do that no undo takes back. */
export function lastingEffects({ record, authority }: LiveExecution, workspace: string): string[] {
  const hosts = record.hosts?.filter(({ allowed }) => allowed).map(({ host }) => host) ?? [];
  const outside = authority.grants.paths
    .filter(({ access, scope }) => access === 'write' && scope !== 'git')
    .map(({ path }) => path)
    .filter((path) => !isWithin(path, workspace));
  if (authority.confinement !== 'kernel') {
    return [
      'It ran outside the sandbox. What it did on the network or outside the workspace stays.',
    ];
  }
  return [
    hosts.length > 0 ? `What it did at ${hosts.join(', ')} stays.` : [],
    authority.grants.network === true ? 'It could use the network. What it did there stays.' : [],
    outside.length > 0 ? `What it wrote in ${outside.join(', ')} stays.` : [],
  ].flat();
}
