import { isDeepStrictEqual } from 'node:util';
import type { Status } from '@shared/api/events';
import type { Timer } from '../../base/runtime/clock';
import type { Services } from '../../base/services';
import type { Executions } from '../../engine/executions/executions';
import type { Sandbox } from '../../engine/sandbox/sandbox';

/** Spares the system's sleep inhibitor a change for each of a run of short commands. */
export const AWAKE_LINGER_MS = 2000;

/** Keeps the operator's view of the supervisor as a whole up to date. */
export class StatusBoard {
  current: Status;
  private keepAwake = false;
  private linger: Timer | undefined;

  constructor(
    private readonly services: Services,
    private readonly executions: Executions,
    private readonly sandbox: Sandbox,
  ) {
    this.current = this.read();
    services.alerts.changed.on(() => this.refresh());
    executions.changed.on(() => this.followWork());
  }

  refresh(): void {
    const status = this.read();
    if (isDeepStrictEqual(status, this.current)) return;
    this.current = status;
    this.services.bus.publish({ type: 'status', status });
  }

  dispose(): void {
    this.linger?.cancel();
  }

  /** A monitor only waits, so it lets the machine sleep. */
  private followWork(): void {
    const isWorking = this.executions
      .allLive()
      .some(({ record }) => record.state === 'running' && record.kind !== 'monitor');
    if (isWorking) {
      this.linger?.cancel();
      this.linger = undefined;
      this.keepAwake = true;
    } else if (this.keepAwake) {
      this.linger ??= this.services.clock.after(AWAKE_LINGER_MS, () => {
        this.linger = undefined;
        this.keepAwake = false;
        this.refresh();
      });
    }
    this.refresh();
  }

  private read(): Status {
    return {
      sandbox: this.sandbox.health,
      paused: this.executions.paused,
      keep_awake: this.keepAwake,
      alerts: this.services.alerts.list(),
      home: this.services.places.home,
    };
  }
}
