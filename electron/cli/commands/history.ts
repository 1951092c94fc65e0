import type { HistoryFilter } from '@shared/api/history';
import type { OperatorLink } from '@shared/api/operator-api';
import type { Finding } from '@shared/api/output';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import type { Command } from 'commander';
import { asOperator } from '../connections';
import { type FilterOptions, filterOf, withFilterOptions } from '../history-options';
import { wholeNumberFrom } from '../number-options';
import {
  boundaryCell,
  type JsonOption,
  jsonOption,
  printable,
  report,
  stateCell,
  table,
  timeCell,
} from '../report';
import { reportPathHistory } from './changes';
import { listTurns } from './history-turns';

const DEFAULT_LIMIT = 50;
const PAGE_SIZE = 1000;

interface HistoryOptions extends FilterOptions, JsonOption {
  limit: number;
  grep?: string;
  fixed?: boolean;
  path?: string;
}

function historyTable(executions: Execution[]): string {
  return table(
    executions,
    {
      ID: (execution) => execution.execution_id,
      TIME: (execution) => timeCell(execution.created_at),
      SESSION: (execution) => execution.session_id,
      RESULT: (execution) =>
        stateCell(execution) + (execution.output_removed ? ', output removed' : ''),
      BOUNDARY: boundaryCell,
      COMMAND: (execution) => execution.command,
    },
    'No execution matches.',
  );
}

function describeFinding({ execution, hits, more }: Finding): string {
  const { execution_id, created_at, command } = execution;
  return [
    `${execution_id}  ${timeCell(created_at)}  ${stateCell(execution)}  ${printable(command)}`,
    ...hits.map(({ line, text }) => `  ${line}: ${printable(text)}`),
    ...(more ? [`  … and more: watchdeck output ${execution_id}`] : []),
  ].join('\n');
}

async function list(
  link: OperatorLink,
  filter: HistoryFilter,
  limit: number,
): Promise<Execution[]> {
  const executions: Execution[] = [];
  let before: number | undefined;
  do {
    const wanted = Math.min(PAGE_SIZE, limit - executions.length);
    const page = await link.call('history.list', { ...filter, before, limit: wanted });
    executions.push(...page.executions);
    before = page.next;
  } while (before !== undefined && executions.length < limit);
  return executions;
}

/** Prints each finding as it comes, unless they are to be one JSON array. */
async function grep(link: OperatorLink, pattern: string, options: HistoryOptions): Promise<void> {
  const search = await link.call('search.start', {
    pattern,
    fixed: options.fixed,
    filter: filterOf(options),
  });
  const findings: Finding[] = [];
  while (findings.length < options.limit) {
    const step = await link.call('search.next', search);
    if (step === null) break;
    const taken = step.findings.slice(0, options.limit - findings.length);
    findings.push(...taken);
    if (!options.json) for (const finding of taken) console.log(describeFinding(finding));
    for (const id of step.unreadable)
      console.error(`watchdeck: the output of ${id} is unreadable.`);
  }
  await link.call('search.cancel', search);
  if (options.json || findings.length === 0) report(options, findings, () => 'No output matches.');
}

export function registerHistory(program: Command): void {
  withFilterOptions(program.command('history'))
    .description('list executions or search their output, newest first')
    .option('--grep <pattern>', 'the lines of output that match this regular expression')
    .option('--fixed', 'with --grep, take the pattern as plain text')
    .option('--path <path>', 'who changed this file, or anything in this folder')
    .option('--limit <count>', 'at most this many executions', wholeNumberFrom(1), DEFAULT_LIMIT)
    .addOption(jsonOption())
    .action((options: HistoryOptions) =>
      asOperator(async (link) => {
        if (options.fixed && options.grep === undefined) {
          throw new WatchdeckError('invalid_input', '--fixed needs --grep with the text to find.');
        }
        if (options.path !== undefined) await reportPathHistory(link, options.path, options);
        else if (options.turns) await listTurns(link, options);
        else if (options.grep !== undefined) await grep(link, options.grep, options);
        else report(options, await list(link, filterOf(options), options.limit), historyTable);
      }),
    );
}
