import type { OperatorEvent } from '@shared/api/events';
import { Emitter } from './emitter';

export interface NumberedEvent {
  sequence: number;
  event: OperatorEvent;
}

/** Numbers every change that an operator can see. */
export class EventBus {
  private readonly emitter = new Emitter<NumberedEvent>();
  private latest = 0;

  get sequence(): number {
    return this.latest;
  }

  publish(event: OperatorEvent): void {
    this.latest += 1;
    this.emitter.emit({ sequence: this.latest, event });
  }

  subscribe(listener: (numbered: NumberedEvent) => void): () => void {
    return this.emitter.on(listener);
  }
}
