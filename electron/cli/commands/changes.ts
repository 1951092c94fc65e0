import { resolve } from 'node:path';
import type { OperatorLink } from '@shared/api/operator-api';
import type { ChangeReport, PathChange, RecordedChange } from '@shared/changes';
import { describeRunning } from '@shared/display/changes';
import { WatchdeckError } from '@shared/errors';
import { describeCounts } from '@shared/rehearsal';
import type { Command } from 'commander';
import { asOperator } from '../connections';
import { describeChange } from '../file-changes';
import { type FilterOptions, filterOf } from '../history-options';
import { type JsonOption, jsonOption, printable, report, table, timeCell } from '../report';

function withRemarks(change: RecordedChange): RecordedChange {
  const { note, not_in_git, doubt } = change;
  const remarks = [note, not_in_git && 'not in git', doubt && `may be another's: ${doubt}`];
  return { ...change, note: remarks.filter(Boolean).join(', ') };
}

function describeReport(changeReport: ChangeReport): string {
  const { changes, left_out } = changeReport;
  const running = describeRunning(changeReport.running);
  return [
    `Files: ${describeCounts(changeReport.counts)}`,
    ...changes.map(withRemarks).flatMap(describeChange),
    ...(left_out.length > 0 ? [printable(`Not looked into: ${left_out.join(', ')}`)] : []),
    ...(running === undefined ? [] : [printable(running)]),
  ].join('\n');
}

function describePathChanges(changes: PathChange[]): string {
  const columns = {
    ID: ({ action }: PathChange) => action.id,
    TIME: ({ action }: PathChange) => timeCell(action.at),
    SESSION: ({ action }: PathChange) => action.session_id,
    CHANGE: ({ kind, doubt }: PathChange) => (doubt ? `${kind}?` : kind),
    PATH: ({ path }: PathChange) => path,
    BY: ({ action }: PathChange) => action.title,
  };
  return table(changes, columns, 'No recorded command or edit changed it.');
}

/** For `history --path`. A relative path starts from `--workspace`, or else from this folder. */
export async function reportPathHistory(
  link: OperatorLink,
  named: string,
  options: FilterOptions & JsonOption & { limit: number; grep?: string },
): Promise<void> {
  const { workspace = process.cwd(), ...filter } = filterOf(options);
  if (options.grep !== undefined || Object.values(filter).some((value) => value !== undefined)) {
    throw new WatchdeckError('invalid_input', '--path goes only with --workspace and --limit.');
  }
  const path = resolve(workspace, named);
  const changes = await link.call('changes.of_path', { path, limit: options.limit });
  report(options, changes, describePathChanges);
}

export function registerChanges(program: Command): void {
  program
    .command('changes')
    .description('show the files that an execution, an edit, an undo, a turn or a session changed')
    .argument('<id>')
    .addOption(jsonOption())
    .action(async (id: string, options: JsonOption) => {
      const changeReport = await asOperator((link) => link.call('changes.get', { id }));
      const { missing, limits, changes } = changeReport;
      if (missing !== undefined) {
        throw new WatchdeckError('no_checkpoint', `${id} has no checkpoint: ${missing}.`);
      }
      report(options, changes, () => describeReport(changeReport));
      for (const limit of limits) console.error(`watchdeck: ${printable(limit)}`);
    });
}
