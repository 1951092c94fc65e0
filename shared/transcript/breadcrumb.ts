import type { Execution } from '../execution';
import { eventCountOf, statusOf } from './status';

const MAX_NAME_CHARS = 60;

/** A short name on one line: what the agent called it, or else its command. */
export function nameOf({ description, command }: Execution): string {
  const name = [
    ...(description || command)
      .slice(0, 4 * MAX_NAME_CHARS)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return name.length > MAX_NAME_CHARS
    ? `${name.slice(0, MAX_NAME_CHARS).join('')}…`
    : name.join('');
}

function endingOf(execution: Execution): string {
  const { tone, label } = statusOf(execution);
  if (execution.ending === 'lost') return 'was lost';
  if (execution.ending !== 'exited') return label;
  return `${tone === 'failure' ? 'failed' : 'completed'} (exit code ${execution.exit_code})`;
}

/** The one line that says how yielded work ended. Foreground work has none. */
export function breadcrumbOf(execution: Execution): string | undefined {
  if (!execution.yielded || execution.state !== 'finished') return undefined;
  const account = `"${nameOf(execution)}" ${endingOf(execution)}`;
  return execution.kind === 'monitor'
    ? `Monitor ${account} · ${eventCountOf(execution)}`
    : `Background command ${account}`;
}
