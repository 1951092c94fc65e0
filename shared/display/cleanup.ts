import type { CleanupReport } from '../api/storage';
import { formatBytes, formatCount } from './quantities';

export function describeCleanup({ executions, bytes, turn_rows }: CleanupReport): string {
  const output = `the output of ${formatCount(executions, 'execution')} (${formatBytes(bytes)})`;
  return turn_rows
    ? `${formatCount(turn_rows, 'text')} of prompts, messages and diffs, and ${output}`
    : output;
}

export function removesNothing({ executions, turn_rows }: CleanupReport): boolean {
  return executions === 0 && !turn_rows;
}
