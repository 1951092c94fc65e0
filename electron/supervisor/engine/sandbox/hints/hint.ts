import type { Hint } from '@shared/execution';

/** The agent reads both parts. People are shown the cause alone. */
export function makeHint(kind: string, cause: string, advice: string): Hint {
  return { kind, cause, text: `${cause} ${advice}` };
}
