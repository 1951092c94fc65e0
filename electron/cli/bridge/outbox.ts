import type { Answer } from './supervisor-link';

type RequestId = string | number;

/** Holds each answer until it has been written to the agent, or its call is cancelled. */
export class Outbox {
  private readonly unwritten = new Map<RequestId, Answer>();

  hold(requestId: RequestId, answer: Answer, signal: AbortSignal): void {
    if (answer.result.receipt === undefined) return;
    this.unwritten.set(requestId, answer);
    if (signal.aborted) this.settle(requestId, false);
  }

  settle(requestId: RequestId, delivered: boolean): void {
    void this.unwritten.get(requestId)?.settle(delivered);
    this.unwritten.delete(requestId);
  }
}
