import type { CleanupReport } from '../api/storage';
import { formatBytes, formatCount } from './quantities';

export function describeCleanup(report: CleanupReport): string {
  const { executions, bytes, turn_rows, checkpoints } = report;
  const output = `the output of ${formatCount(executions, 'execution')} (${formatBytes(bytes)})`;
  const others = [
    turn_rows && `${formatCount(turn_rows, 'text')} of prompts, messages and diffs`,
    checkpoints &&
      `${formatCount(checkpoints.actions, 'checkpoint')} (${formatBytes(checkpoints.bytes)})`,
  ].filter(Boolean);
  return others.length > 0 ? `${others.join(', ')}, and ${output}` : output;
}

export function removesNothing({ executions, turn_rows, checkpoints }: CleanupReport): boolean {
  return executions === 0 && !turn_rows && checkpoints === undefined;
}
