import type { Hint } from '@shared/execution';
import type { LiveExecution } from '../executions/live-execution';
import type { ExecutionStep } from '../executions/steps';
import type { PreparedStep } from '../launch/launch';
import { isOnLoopback } from './loopback-use';
import type { Network } from './network';

/** What a command shares with the others on its session's loopback. It comes after the sandbox. */
export function loopbackFactsStep(
  network: Network,
  allLive: (sessionId: string) => LiveExecution[],
): ExecutionStep {
  const leases = new WeakMap<LiveExecution, string>();

  function reportServices(sessionId: string, lease: string): void {
    const opened = network.opened.get(sessionId);
    if (opened?.loopback.lease !== lease) return;
    const services = [...opened.openings]
      .filter(([, opening]) => opening.kind === 'service')
      .map(([port]) => `localhost:${port}`);
    if (services.length === 0) return;
    for (const live of allLive(sessionId)) {
      if (leases.get(live) === lease) live.noteOpenServices(services);
    }
  }

  function strandedHint(sessionId: string, lease: string): Hint | undefined {
    const stranded = allLive(sessionId)
      .filter((live) => (leases.get(live) ?? lease) !== lease)
      .map(({ record }) => record.execution_id);
    if (stranded.length === 0) return undefined;
    return {
      kind: 'loopback_lost',
      text: `The process that held this session's localhost was ended from outside, so the session has a new one. What started before (${stranded.join(', ')}) is still on the old one, where no grant reaches it. Stop any server among those, and start it again.`,
    };
  }

  return {
    async prepare(live, { wrapper }): Promise<PreparedStep> {
      const lease = wrapper?.loopback?.lease;
      if (lease === undefined || !isOnLoopback(live)) return {};
      const { session_id, hints } = live.record;
      leases.set(live, lease);
      reportServices(session_id, lease);
      const hint = strandedHint(session_id, lease);
      if (hint !== undefined) live.amend({ hints: [...hints, hint] });
      return {};
    },
  };
}
