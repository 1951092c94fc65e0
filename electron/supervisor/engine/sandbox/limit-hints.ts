import type { Hint } from '@shared/execution';
import type { ProcessEnd } from '../../base/process/launch-spec';
import { makeHint } from './hints/hint';

const LIMITS = {
  processes: { kind: 'process_limit', unit: 'processes' },
  memory_mb: { kind: 'memory_limit', unit: 'MiB of memory' },
};

/** Names the limit for which the init killed a command, if it did. */
export function limitHints(end: ProcessEnd): Hint[] {
  if (!('exceeded' in end) || end.exceeded === undefined) return [];
  const { setting, limit } = end.exceeded;
  const { kind, unit } = LIMITS[setting];
  const cause = `The command was killed for going over the limit of ${limit} ${unit}.`;
  const advice = `Do less at once, or ask the operator to raise limits.${setting} in config.yml.`;
  return [makeHint(kind, cause, advice)];
}

export function isLimitHint(hint: Hint): boolean {
  return Object.values(LIMITS).some(({ kind }) => kind === hint.kind);
}
