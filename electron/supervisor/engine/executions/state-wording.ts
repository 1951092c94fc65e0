import type { Ending, Execution, Outcome } from '@shared/execution';

const OUTCOME_WORDS: Record<Outcome, string> = {
  success: 'success',
  failure: 'failure',
  no_match: 'no match, which is not an error',
  different: 'the inputs differ, which is not an error',
  false: 'the test is false, which is not an error',
  unknown: 'unknown',
};

const ENDING_WORDS: Record<Ending, (execution: Execution) => string> = {
  exited: ({ exit_code, outcome }) =>
    `exited with code ${exit_code} (${OUTCOME_WORDS[outcome ?? 'unknown']})`,
  signaled: ({ signal }) => `was ended by ${signal} (which Watchdeck did not send)`,
  interrupted: () => 'was interrupted (SIGINT)',
  stopped: () => 'was stopped',
  timed_out: () => 'reached its time limit and was stopped',
  output_limit: () => 'was stopped at its output limit',
  launch_failed: () => 'could not be started, and nothing ran',
  denied: () => 'was denied, and nothing ran',
  cancelled: () => 'was cancelled, and nothing ran',
  lost: () => 'is lost: how it ended is unknown, so check its effects before you repeat it',
};

/** Completes a sentence whose subject is the execution. */
export function describeState(execution: Execution): string {
  switch (execution.state) {
    case 'awaiting_approval':
      return "is waiting for the operator's approval, and has not run";
    case 'queued':
      return 'is queued, and has not run';
    case 'running':
      return 'is running';
    case 'stopping':
      return 'is stopping';
    case 'finished':
      return ENDING_WORDS[execution.ending ?? 'lost'](execution);
  }
}
