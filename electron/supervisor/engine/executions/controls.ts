import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import type { RunControls } from '../launch/capture';
import type { Executions } from './executions';
import { describeState } from './state-wording';

export const CTRL_C = '\u0003';

function controlsOf(executions: Executions, execution: Execution): RunControls {
  const { execution_id, state } = execution;
  const run = executions.live(execution_id)?.controls;
  if (run !== undefined) return run;
  const advice = state === 'finished' ? 'Poll it for its result.' : 'Wait for it, or stop it.';
  const message = `${execution_id} takes no input, as it ${describeState(execution)}. ${advice}`;
  throw new WatchdeckError('not_running', message);
}

/** An interrupt that comes too late has nothing left to do, which is no error. */
export function interrupt(executions: Executions, execution: Execution): void {
  if (process.platform === 'win32') {
    throw new WatchdeckError('unsupported', 'Windows has no interrupt to send. Stop it instead.');
  }
  if (execution.state !== 'finished') controlsOf(executions, execution).interrupt();
}

export function type(executions: Executions, execution: Execution, chars: string): void {
  if (!execution.tty) {
    const message = `${execution.execution_id} has no terminal, so its input is closed. Only a poll and Ctrl-C reach it. To type into a program, start it with Bash and tty: true.`;
    throw new WatchdeckError('no_terminal', message);
  }
  controlsOf(executions, execution).write(Buffer.from(chars));
}
