import { isDeepStrictEqual } from 'node:util';
import type { Status } from '@shared/api/events';
import type { Timer } from '../../base/runtime/clock';
import type { Services } from '../../base/services';
import type { Executions } from '../../engine/executions/executions';
import type { WakeUps } from '../../engine/mailbox/wake-ups';
import type { Sandbox } from '../../engine/sandbox/sandbox';
import { WorkingAgents } from './working-agents';

/** Spares the system's sleep inhibitor a change for each of a run of short commands. */
export const AWAKE_LINGER_MS = 2000;

/** Keeps the operator's view of the supervisor as a whole up to date. */
export class StatusBoard {
  current: Status;
  private readonly agents: WorkingAgents;
  private keepAwake = false;
  private linger: Timer | undefined;

  constructor(
    private readonly services: Services,
    private readonly executions: Executions,
    private readonly sandbox: Sandbox,
    wakeUps: WakeUps,
  ) {
    this.agents = new WorkingAgents(services, wakeUps);
    this.agents.changed.on(() => this.followWork());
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
    this.agents.dispose();
    this.linger?.cancel();
  }

  /** A monitor only waits, so it lets the machine sleep. The turn that its event starts does not. */
  private followWork(): void {
    const isRunning = this.executions
      .allLive()
      .some(({ record }) => record.state === 'running' && record.kind !== 'monitor');
    if (isRunning || this.agents.any) {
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
