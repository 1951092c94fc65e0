import type { Screen } from '../../base/output/screen';
import type { Clock, Timer } from '../../base/runtime/clock';
import type { InboxItems } from '../../engine/approvals/inbox-items';
import type { LiveExecution } from '../../engine/executions/live-execution';

/** No agent has the answer to these, so the operator is told at once. */
const SECRET_PROMPT =
  /\b(pass(word|phrase|code)|pin|otp|one-time|verification code|token|username)\b.*:\s*$/i;
/** A shell's or a REPL's prompt is left out: it is the agent that types there. */
const QUESTION = /([?:]|[[(]y(es)?\/no?[^\])]*[\])]|press (enter|return|any key).*)\s*$/i;

export const QUIET_MS = 1000;
/** An agent that can answer a question gets this long to do so. */
export const AGENT_TURN_MS = 15_000;

function patienceFor(prompt: string): number | undefined {
  if (SECRET_PROMPT.test(prompt)) return QUIET_MS;
  return QUESTION.test(prompt) ? AGENT_TURN_MS : undefined;
}

/** Keeps an inbox item for as long as a command's terminal stands still at a prompt. */
export function watchForPrompts(
  { live, screen }: { live: LiveExecution; screen: Screen },
  { clock, items }: { clock: Clock; items: InboxItems },
): void {
  const { execution_id, session_id } = live.record;
  let seenBytes = 0;
  let timer: Timer | undefined;
  let itemId: string | undefined;

  const check = (): void => {
    const text = screen.textBeforeCursor().trim();
    const patience = patienceFor(text);
    if (patience === undefined) return;
    timer = clock.after(patience - QUIET_MS, () => {
      itemId = items.post({ kind: 'terminal', session_id, execution_id, text });
    });
  };

  live.changed.on(() => {
    if (live.record.output_bytes === seenBytes && !live.isFinished) return;
    seenBytes = live.record.output_bytes;
    if (itemId !== undefined) items.close(itemId);
    itemId = undefined;
    timer?.cancel();
    timer = live.isFinished ? undefined : clock.after(QUIET_MS, check);
  });
}
