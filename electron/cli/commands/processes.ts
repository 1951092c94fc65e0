import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { statusOf, titleOf } from '@shared/transcript/status';
import type { Command } from 'commander';
import type { SessionOption } from '../agent-connection';
import { asOperator } from '../connections';
import { boundaryCell, type JsonOption, jsonOption, report, stateCell, table } from '../report';

function isWatching({ kind, state }: Execution): boolean {
  return kind === 'monitor' && state === 'running';
}

function executionTable(executions: Execution[]): string {
  return table(
    executions,
    {
      ID: (execution) => execution.execution_id,
      SESSION: (execution) => execution.session_id,
      OWNER: (execution) => execution.owner,
      STATE: (execution) =>
        isWatching(execution) ? statusOf(execution).label : stateCell(execution),
      BOUNDARY: boundaryCell,
      COMMAND: titleOf,
    },
    'Nothing is running.',
  );
}

async function stop(
  execution_id: string | undefined,
  options: SessionOption & JsonOption & { all?: boolean },
): Promise<void> {
  if ((execution_id === undefined) !== (options.all === true)) {
    throw new WatchdeckError('invalid_input', 'Give either the id of one execution or --all.');
  }
  if (execution_id === undefined) {
    const scope = { session_id: options.session };
    report(
      options,
      await asOperator((link) => link.call('executions.stopAll', scope)),
      executionTable,
    );
    return;
  }
  const stopped = await asOperator((link) => link.call('executions.stop', { execution_id }));
  report(options, stopped, () => executionTable([stopped]));
}

function registerBrake(program: Command, name: string, description: string): void {
  const paused = name === 'pause';
  program
    .command(name)
    .description(description)
    .option('--session <id>', 'only this session')
    .addOption(jsonOption())
    .action(async (options: SessionOption & JsonOption) => {
      const input = { paused, session_id: options.session };
      await asOperator((link) => link.call('system.pause', input));
      report(options, input, () => (paused ? 'Paused. New commands queue.' : 'Resumed.'));
    });
}

export function registerProcesses(program: Command): void {
  program
    .command('ps')
    .description('list the live executions of every owner')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      report(options, await asOperator((link) => link.call('executions.live', {})), executionTable);
    });
  program
    .command('stop')
    .description('end one execution, or all of them')
    .argument('[id]')
    .option('--all', 'every live execution')
    .option('--session <id>', 'with --all, only those of this session')
    .addOption(jsonOption())
    .action(stop);
  registerBrake(program, 'pause', 'queue new commands; running ones go on');
  registerBrake(program, 'resume', 'start the commands that a pause has queued');
}
