import type { EventBatch, OperatorEvent, Snapshot, Status } from '@shared/api/events';
import type { Card } from '@shared/approval';
import type { Execution } from '@shared/execution';

/** What is open on one host now: a snapshot, kept current by the events that follow it. */
export class LiveState {
  status: Status;
  readonly cards: Map<string, Card>;
  /** Every execution that has not finished. */
  readonly executions: Map<string, Execution>;
  readonly sessionNames: Map<string, string>;
  private sequence: number;

  constructor(snapshot: Snapshot) {
    this.sequence = snapshot.sequence;
    this.status = snapshot.status;
    this.cards = new Map(snapshot.cards.map((card) => [card.id, card]));
    this.executions = new Map(snapshot.executions.map((live) => [live.execution_id, live]));
    this.sessionNames = new Map(snapshot.sessions.map(({ id, name }) => [id, name]));
  }

  /** Skips the events that it already holds. After a gap it is of no more use. */
  apply(batch: EventBatch): 'applied' | 'gap' {
    if (batch.first > this.sequence + 1) return 'gap';
    for (const event of batch.events.slice(this.sequence + 1 - batch.first)) {
      this.sequence += 1;
      this.applyEvent(event);
    }
    return 'applied';
  }

  private applyEvent(event: OperatorEvent): void {
    if (event.type === 'status') this.status = event.status;
    if (event.type === 'card') this.cards.set(event.card.id, event.card);
    if (event.type === 'card_closed') this.cards.delete(event.id);
    if (event.type === 'session') this.sessionNames.set(event.session.id, event.session.name);
    if (event.type === 'execution') {
      const { execution } = event;
      if (execution.state === 'finished') this.executions.delete(execution.execution_id);
      else this.executions.set(execution.execution_id, execution);
    }
  }
}
