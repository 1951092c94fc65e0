import { CHANGES_TOPIC } from '@shared/api/changes';
import type { CleanupReport, CleanupSelection } from '@shared/api/storage';
import { HOUR_MS, MINUTE_MS } from '@shared/display/quantities';
import type { Timer } from '../../base/runtime/clock';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import type { RecorderLink } from './recorder-link';

/** Soon, as a supervisor may never run for an hour, but not while it starts. */
export const FIRST_UPKEEP_MS = MINUTE_MS;

/** Removes old checkpoints, by the age limit and on the operator's word. */
export class Upkeep {
  private timer: Timer;

  constructor(
    private readonly services: Services,
    private readonly link: RecorderLink,
  ) {
    this.timer = this.schedule(FIRST_UPKEEP_MS);
  }

  /** Undefined where the selection holds no checkpoint. */
  async clean(
    { finished_before, ...scope }: CleanupSelection,
    dryRun: boolean,
  ): Promise<CleanupReport['checkpoints']> {
    if (!this.link.hasStore) return undefined;
    const pruned = await this.link.call('clean', { ...scope, before: finished_before }, dryRun);
    if (!dryRun) this.services.bus.publish({ type: 'changed', topic: CHANGES_TOPIC });
    return pruned.actions > 0 || pruned.bytes > 0 ? pruned : undefined;
  }

  dispose(): void {
    this.timer.cancel();
  }

  private schedule(delayMs: number): Timer {
    const { clock } = this.services;
    return clock.after(delayMs, () => {
      this.timer = this.schedule(HOUR_MS);
      if (!this.link.hasStore) return;
      this.link
        .call('applyLimits', clock.now())
        .catch((error) => log.warn('Old checkpoints could not be removed.', error));
    });
  }
}
