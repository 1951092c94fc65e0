import type { Execution } from '@shared/execution';

/** An agent. The host says who it is; a tool's input never does. */
export interface Caller {
  sessionId: string;
  owner: string;
}

export function ownerOf(execution: Execution): Caller {
  return { sessionId: execution.session_id, owner: execution.owner };
}

export function isSameCaller(one: Caller, other: Caller): boolean {
  return one.sessionId === other.sessionId && one.owner === other.owner;
}
