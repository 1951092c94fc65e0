import type { FileChange } from '@shared/rehearsal';
import type { TurnEnding } from '@shared/turn';
import { log } from '../../base/runtime/log';

/** A prompt, and all that the agent did until it stopped. */
export interface Turn {
  id: string;
  sessionId: string;
}

/** One call of a client's own tool that writes files. */
export interface Edit {
  id: string;
  sessionId: string;
  owner: string;
  turnId: string | undefined;
  tool: string;
  /** Absolute, with links resolved. They may not exist yet, and may lie outside the workspace. */
  paths: string[];
}

export interface EditOutcome {
  /** False where the client never said that the call ended, as after a refusal in its terminal. */
  isReported: boolean;
  changes: FileChange[];
}

/** How another feature follows turns and edits. Its failure is logged, and holds nothing up. */
export interface AgentObserver {
  turnStarted?(turn: Turn): unknown;
  turnEnded?(turn: Turn, ending: TurnEnding): unknown;
  /** Awaited once the edit is allowed, before the client may carry it out. */
  beforeEdit?(edit: Edit): unknown;
  /** Follows each `beforeEdit` once, and comes before the end of the edit's turn. */
  afterEdit?(edit: Edit, outcome: EditOutcome): unknown;
}

export class Observers {
  private readonly observers = new Set<AgentObserver>();

  add(observer: AgentObserver): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  /** Calls each one at once, and never rejects. */
  async tell(call: (observer: AgentObserver) => unknown): Promise<void> {
    const calls = [...this.observers].map(async (observer) => call(observer));
    for (const result of await Promise.allSettled(calls)) {
      if (result.status === 'rejected') log.error('An observer of agents failed.', result.reason);
    }
  }
}
