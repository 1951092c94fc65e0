import type { Execution } from '@shared/execution';

export const REMOVED_NOTE = 'A clean-up has removed its output.';
export const MISSING_NOTE = 'Its output is missing from the disk: something deleted it.';

/** Why the retained output may not be all that the command printed, or will print. */
export function outputCaveats(execution: Execution, retainedBytes: number): string[] {
  const { state, ending, output_bytes } = execution;
  return [
    state !== 'finished' && 'It has not finished, so more may come.',
    ending === 'output_limit' &&
      'Its output is truncated: it was stopped at a limit, and nothing beyond that was kept.',
    ending === 'lost' && 'Watchdeck did not see it end, so later output may be missing.',
    retainedBytes < output_bytes &&
      `Later output may be missing: it reported ${output_bytes} bytes, and ${retainedBytes} can be read.`,
  ].filter((caveat) => caveat !== false);
}
