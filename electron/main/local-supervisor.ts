import type { OperatorLink } from '@shared/api/operator-api';
import { WatchdeckError } from '@shared/errors';
import { connectOperator } from '../gateway/operator-client';
import { type Service, startService } from '../gateway/service';
import type { Places } from '../supervisor/base/runtime/places';

export type StopReason = Parameters<Service['stop']>[0];

/** This machine's supervisor: run in this process, or reached where another already serves. */
export class LocalSupervisor {
  private service: Service | undefined;
  private dialing: Promise<unknown> = Promise.resolve();

  constructor(private readonly places: Places) {}

  /** Whether commands end when this process does. */
  get runsHere(): boolean {
    return this.service !== undefined;
  }

  /** Tries for the state folder each time, and so takes over when its other owner has ended. */
  dial(): Promise<OperatorLink> {
    const link = this.dialing.then(() => this.startOrAttach());
    this.dialing = link.catch(() => undefined);
    return link;
  }

  async stop(reason: StopReason): Promise<void> {
    await this.dialing;
    await this.service?.stop(reason);
  }

  private async startOrAttach(): Promise<OperatorLink> {
    try {
      this.service ??= await startService({ places: this.places, hasWindow: true });
      return this.service.link();
    } catch (error) {
      if (error instanceof WatchdeckError && error.code === 'already_running') {
        return connectOperator(this.places);
      }
      throw error;
    }
  }
}
