import type { ProgressListener } from '@shared/api/agent-api';
import { type WaitBounds, waitUntil } from '../../base/runtime/wait-until';
import type { LiveExecution } from './live-execution';
import type { ExecutionRequest } from './request';

/**
 * Holds an execution in a call's foreground: through its card, and then for `yieldMs`, but never
 * past the call's deadline. What is unfinished by then has yielded.
 */
export async function attend(
  live: LiveExecution,
  yieldMs: number,
  call: WaitBounds,
  isAnswered?: ExecutionRequest['isAnswered'],
  report?: ProgressListener,
): Promise<void> {
  const isAsking = (): boolean => live.record.state === 'awaiting_approval';
  const release = live.holdInForeground();
  if (isAsking()) {
    report?.("Waiting for the operator's approval in Watchdeck.", true);
    await waitUntil(() => !isAsking(), live.changed, call);
    if (!isAsking()) report?.('The card has been answered.', false);
  }
  const deadline = Math.min(call.deadline, call.clock.now() + yieldMs);
  const isOver = (): boolean => live.isFinished || isAnswered?.(live.record) === true;
  await waitUntil(isOver, live.changed, { ...call, deadline });
  release();

  if (!call.signal?.aborted || isAsking()) {
    // A cancelled call leaves its card open: clients cancel when they tire of waiting for it.
    live.markYielded();
  } else if (!live.isInForeground && !live.record.yielded) {
    void live.stop({ ending: 'stopped', diagnostic: 'Its call was cancelled.' });
  }
}
