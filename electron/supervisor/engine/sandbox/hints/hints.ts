import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Execution, Hint } from '@shared/execution';
import { isLimitHint } from '../limit-hints';
import { isWithin } from '../real-path';
import type { Boundary } from './failure';
import { READ_ERROR, readHint, socketHint, writeHint } from './file-hints';
import { gitConfigHint } from './git-hints';
import { pathsIn } from './named-paths';
import { networkHint, PROXY_HINT_KINDS } from './network-hints';
import { sshOwnershipHint } from './ssh-hint';
import { submoduleLoginHint } from './submodule-hint';
import { chromiumHint, loginHint } from './tool-hints';

/** The line shows a command's errors, but its status is that of `tail`, `echo` or the like. */
const HIDES_STATUS = /\|\s*(tail|head|tee)\b|2>&1\s*\||\|&|\|\|\s*echo\b|\$\?/;

/** A line of only these prints errors that it has read somewhere, and has none of the network. */
const VIEWER =
  /^\s*(cat|head|tail|grep|rg|sed|less|echo|cd|git (log|show|diff|grep))\b(?!.*\/dev\/tcp)/;

export function onlyShowsText(command: string): boolean {
  const unquoted = command.replace(/'[^']*'|"[^"$`]*"|\d?>&\d/g, '');
  return unquoted.split(/[;&|\n(`]+/).every((part) => part.trim() === '' || VIEWER.test(part));
}

export function mayHaveFailed({ ending, exit_code, command }: Execution): boolean {
  if (ending !== 'exited') return ending === 'signaled';
  return exit_code !== 0 || HIDES_STATUS.test(command);
}

/** Names what a confined command lacked, and the exact request that gives it. */
export function confinedHints(execution: Execution, output: string, boundary: Boundary): Hint[] {
  const failure = { ...boundary, command: execution.command, cwd: execution.cwd, output };
  const gitConfig = gitConfigHint(failure);
  if (!mayHaveFailed(execution)) return gitConfig ? [gitConfig] : [];
  // Each of these explains the whole failure, and a request for more reach would mislead.
  if (execution.hints.some(isLimitHint)) return [];
  const decisive =
    submoduleLoginHint(failure) ??
    sshOwnershipHint(failure) ??
    chromiumHint(failure) ??
    socketHint(failure);
  if (decisive) return [decisive];
  // What Watchdeck saw beats a guess from the output.
  const seenKinds = [...Object.values(PROXY_HINT_KINDS), 'loopback_lost'];
  const isExplained = execution.hints.some(({ kind }) => seenKinds.includes(kind));
  const hints = [
    isExplained || onlyShowsText(execution.command) ? undefined : networkHint(failure),
    gitConfig ?? writeHint(failure),
    readHint(failure),
    loginHint(failure),
  ];
  return hints.filter((hint) => hint !== undefined);
}

/** A direct command sees the host's /tmp, and so misses what a confined one left in its own. */
export function directHints(execution: Execution, output: string, temp: string): Hint[] {
  if (!mayHaveFailed(execution)) return [];
  const name = pathsIn({ output, cwd: execution.cwd }, READ_ERROR)
    .filter((path) => isWithin(path, '/tmp') && !existsSync(path))
    .map((path) => relative('/tmp', path))
    .find((inTemp) => existsSync(join(temp, inTemp)));
  if (!name) return [];
  const text = `/tmp/${name} was made in the sandbox, whose /tmp is the session's temp folder. Outside it, the file is $TMPDIR/${name}.`;
  return [{ kind: 'filesystem', text }];
}
