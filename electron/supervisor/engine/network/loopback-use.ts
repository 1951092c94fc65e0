import type { LiveExecution } from '../executions/live-execution';

/** Whether it runs on its session's own loopback, and not on the host's network. */
export function isOnLoopback({ authority }: LiveExecution): boolean {
  return authority.confinement === 'kernel' && authority.grants.network !== true;
}
