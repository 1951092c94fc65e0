import type { Execution } from '@shared/execution';
import type { Command } from 'commander';
import { asOperator, type SessionOption } from '../connections';
import {
  boundaryCell,
  type JsonOption,
  jsonOption,
  report,
  stateCell,
  table,
  timeCell,
  wholeNumber,
} from '../report';

interface HistoryOptions extends SessionOption, JsonOption {
  search?: string;
  limit?: number;
}

function historyTable(executions: Execution[]): string {
  return table(
    executions,
    {
      ID: (execution) => execution.execution_id,
      TIME: (execution) => timeCell(execution.created_at),
      SESSION: (execution) => execution.session_id,
      RESULT: stateCell,
      BOUNDARY: boundaryCell,
      COMMAND: (execution) => execution.command,
    },
    'No execution matches.',
  );
}

export function registerHistory(program: Command): void {
  program
    .command('history')
    .description('list executions, newest first')
    .option('--session <id>', 'only this session')
    .option('--search <text>', 'only commands with these words')
    .option('--limit <count>', 'at most this many (default: 50)', wholeNumber)
    .addOption(jsonOption())
    .action(async (options: HistoryOptions) => {
      const filter = { session_id: options.session, search: options.search, limit: options.limit };
      const { executions } = await asOperator((link) => link.call('history.list', filter));
      report(options, executions, historyTable);
    });
}
