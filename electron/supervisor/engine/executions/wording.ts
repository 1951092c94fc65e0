import type { SandboxReport } from '@shared/boundary';
import type { Ending, Execution, Outcome } from '@shared/execution';
import { describeSecretGrant } from '@shared/secret-grant';
import { clipText } from '../../base/output/text-boundaries';
import { SCAN_CAVEAT } from '../sandbox/direct';

const MAX_LABEL_BYTES = 120;
const MAX_LIST_BYTES = 600;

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

/** One short line that tells executions apart. */
export function labelOf({ description, command }: Execution): string {
  const start = (description || command).slice(0, 4 * MAX_LABEL_BYTES);
  return clipText(start.trim().replace(/\s+/g, ' '), MAX_LABEL_BYTES);
}

/** Marks a success that only the static scan watched over. */
export function scanTag({ sandbox, exit_code }: Execution): string | undefined {
  if (exit_code !== 0 || sandbox.caveat !== SCAN_CAVEAT) return undefined;
  return `[sandbox:${sandbox.tier} enforcement=partial] ok`;
}

export function describeBoundary(report: SandboxReport): string {
  const { tier, enforcement, network, grants, bypass, caveat } = report;
  if (enforcement === 'none') {
    return bypass ? 'UNCONFINED, by an approved bypass' : 'UNCONFINED, with full access';
  }
  const reach = [
    network === false
      ? 'network off'
      : `network ${network === true ? 'on' : `to ${network.join(' ')}`}`,
    ...grants.map((grant) => `${grant.access} ${grant.path}`),
    ...(report.secrets ?? []).map(describeSecretGrant),
  ];
  const strength = enforcement === 'full' ? 'confined' : 'only partly confined';
  const summary = `${strength} (${tier}, ${clipText(reach.join(', '), MAX_LIST_BYTES)})`;
  return caveat === undefined ? summary : `${summary}: ${caveat.replace(/\.$/, '')}`;
}
