import type { CleanupReport } from '../api/storage';
import { formatBytes, formatCount } from './quantities';

export function describeCleanup({ executions, bytes }: CleanupReport): string {
  return `the output of ${formatCount(executions, 'execution')} (${formatBytes(bytes)})`;
}
