import type { Execution, Hint } from '@shared/execution';
import { analyze } from '../../../base/shell-syntax/analyze';
import { nameSet } from '../../../base/shell-syntax/arguments';
import { programOf, type SimpleCommand } from '../../../base/shell-syntax/script';
import { subcommandOf } from '../../../base/shell-syntax/subcommand';
import { makeHint } from './hint';
import { NETWORK_REQUEST } from './network-hints';

const NODE_SUBCOMMANDS = nameSet('install i add ci update up upgrade dlx create fetch');
const PYTHON_SUBCOMMANDS = nameSet('install download add sync lock update');

/** The subcommands by which each tool fetches. Most retry in silence for a minute or more. */
const DOWNLOADERS = new Map([
  ...['npm', 'pnpm', 'yarn', 'bun'].map((name) => [name, NODE_SUBCOMMANDS] as const),
  ...['pip', 'pip3', 'pipx', 'pipenv', 'poetry', 'uv', 'conda', 'mamba'].map(
    (name) => [name, PYTHON_SUBCOMMANDS] as const,
  ),
  ['cargo', nameSet('fetch add update')],
  ['go', nameSet('get')],
  ['gem', nameSet('install update')],
  ['bundle', nameSet('install update add')],
  ['composer', nameSet('install update require')],
  ['dotnet', nameSet('restore')],
]);

function isDownloader(command: SimpleCommand): boolean {
  const subcommands = DOWNLOADERS.get(programOf(command) ?? '');
  const words = command.words.map(({ text }) => text);
  if (!subcommands || words.includes('--offline') || words.includes('--no-index')) return false;
  return subcommands.has(subcommandOf(command)?.name ?? words[1] ?? '');
}

/** For the reply about a command that is still running. It is never part of the record. */
export function runningHints({ state, sandbox, hints, hosts, command }: Execution): Hint[] {
  const isExplained = hints.length > 0 || (hosts?.length ?? 0) > 0;
  if (state !== 'running' || sandbox.network !== false || isExplained) return [];
  const downloader = analyze(command).commands.find(isDownloader);
  if (!downloader) return [];
  const cause = `The network is off in this sandbox, so ${programOf(downloader)} can use only what its cache holds.`;
  return [makeHint('network', cause, `If it has to download, stop it. ${NETWORK_REQUEST}`)];
}
