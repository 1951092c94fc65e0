import type { DecisionDraft } from '@shared/approval';
import { type Authority, tierSchema } from '@shared/boundary';
import type { VerdictListener } from '../approvals/pending-action';
import type { Verdict } from '../permissions/verdict';
import type { LiveExecution } from './live-execution';

const ACTIONS_BY_STRICTNESS: readonly Verdict['action'][] = ['allow', 'ask', 'deny'];

function reachOf({ confinement, tier }: Authority): number {
  return tierSchema.options.indexOf(confinement === 'none' ? 'danger-full-access' : tier);
}

/** Whether the present settings would give a command less than it was given. */
export function isStricter({ now, before }: { now: Verdict; before: Verdict }): boolean {
  const strictness = (verdict: Verdict): number => ACTIONS_BY_STRICTNESS.indexOf(verdict.action);
  if (strictness(now) > strictness(before)) return true;
  if (now.action === 'deny' || before.action === 'deny') return false;
  return reachOf(now.authority) < reachOf(before.authority);
}

export function describeDenial({ reason, note }: DecisionDraft): string {
  return note ? `${reason} The operator's note: ${note}` : reason;
}

/** Takes an execution from its verdicts to the queue, by way of a card where one is needed. */
export function admission(live: LiveExecution): VerdictListener {
  return {
    decided(verdict): void {
      if (verdict.action === 'deny') {
        live.settle({ ending: 'denied', diagnostic: describeDenial(verdict.decision) });
        return;
      }
      live.authorize(
        verdict.authority,
        verdict.action === 'allow' ? 'queued' : 'awaiting_approval',
      );
    },
    failed: ({ message }) => live.settle({ ending: 'launch_failed', diagnostic: message }),
  };
}
