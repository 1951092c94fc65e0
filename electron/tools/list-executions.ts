import { formatCount } from '@shared/display/quantities';
import { clipText } from '../supervisor/base/output/text-boundaries';
import { describeState } from '../supervisor/engine/executions/state-wording';
import { labelOf } from '../supervisor/engine/executions/wording';
import { executionFacts } from './execution-reply';
import type { ListFacts } from './facts';
import type { Tool } from './tool';

/** Enough to recognize a command; a thousand whole ones would not fit a result. */
const MAX_LISTED_COMMAND_BYTES = 1000;

export const listExecutions: Tool<'ListExecutions', ListFacts> = (_input, context) => {
  const { agent, outputBytes } = context;
  const own = agent.executions.allLive();
  const lines = own.map(
    (execution) => `${execution.execution_id} "${labelOf(execution)}" ${describeState(execution)}.`,
  );
  const executions = own.map((execution) => ({
    ...executionFacts(execution, context),
    kind: execution.kind,
    command: clipText(execution.command, MAX_LISTED_COMMAND_BYTES),
    description: execution.description,
    tty: execution.tty,
  }));
  // The count comes first, as a long list is cut.
  const heading = `You have ${formatCount(own.length, 'live execution')}:`;
  const text = own.length === 0 ? 'You have no live executions.' : [heading, ...lines].join('\n');
  return { text: clipText(text, outputBytes), facts: { executions } };
};
