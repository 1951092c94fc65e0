import { spawn } from 'node:child_process';
import type { Execution } from '@shared/execution';
import type { OutputStore } from '../../base/output/output-store';
import type { LaunchSpec } from '../../base/process/launch-spec';
import { builtFile } from '../../base/runtime/installation';
import type { Services } from '../../base/services';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { JobHolder } from '../../engine/executions/run';
import type { CaptureListener } from '../../engine/launch/capture';
import { type JobFiles, KeeperLink } from './keeper-link';
import { type KeeperOrder, readStatus } from './keeper-protocol';

/** On Linux it would inherit the app's sockets and terminals, and hold them long after the app. */
function keeperCommand(socketPath: string): [program: string, args: string[]] {
  const args = [builtFile('keeper.cjs'), socketPath];
  if (process.platform !== 'linux') return [process.execPath, args];
  return [builtFile('init'), ['exec', process.execPath, ...args]];
}

/** Starts the detached process that holds each durable job, and finds it again after a restart. */
export class Keepers implements JobHolder {
  private readonly links = new Set<KeeperLink>();

  constructor(
    private readonly services: Services,
    private readonly output: OutputStore,
  ) {}

  start(live: LiveExecution, spec: LaunchSpec, listener: CaptureListener): KeeperLink {
    const files = this.filesOf(live.record);
    // The keeper cannot see the quota, so it gets no more than there is room for now.
    const room = this.output.meter.currentRoom();
    const limitBytes = this.services.config.current.output_limit_bytes;
    const order: KeeperOrder = { spec, spoolPath: files.spoolPath, limitBytes, room };
    const keeper = spawn(...keeperCommand(files.socketPath), {
      cwd: this.services.places.state,
      env: { ELECTRON_RUN_AS_NODE: '1', SystemRoot: process.env.SystemRoot },
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const link = this.link(live, files, listener);
    const failToStart = (cause: unknown): void => {
      this.links.delete(link);
      listener.ended({
        ending: 'launch_failed',
        diagnostic: `Its keeper did not start: ${cause}.`,
      });
    };
    keeper
      .on('error', failToStart)
      .on('exit', (code, signal) => failToStart(signal ?? `status ${code}`));
    keeper.stdin.on('error', () => {});
    keeper.stdout.once('data', () => {
      keeper.removeAllListeners('exit').unref();
      keeper.stdout.destroy();
      link.connect(() => keeper.stdin.end(JSON.stringify(order)));
    });
    return link;
  }

  rejoin(live: LiveExecution, listener: CaptureListener): KeeperLink {
    const files = this.filesOf(live.record);
    const link = this.link(live, files, listener);
    if (readStatus(files.spoolPath) === undefined) link.connect();
    else link.conclude();
    return link;
  }

  dispose(): void {
    for (const link of this.links) link.detach();
  }

  private link(live: LiveExecution, files: JobFiles, listener: CaptureListener): KeeperLink {
    const link = new KeeperLink(files, {
      ...listener,
      grew: (totals) => {
        const hasGrown = totals.bytes > live.record.output_bytes;
        listener.grew(totals);
        if (hasGrown) this.enforceQuota(live);
      },
      ended: (conclusion) => {
        this.links.delete(link);
        listener.ended(conclusion);
      },
    });
    this.links.add(link);
    return link;
  }

  /** Each keeper was promised all the room that there was, so several together can take too much. */
  private enforceQuota(live: LiveExecution): void {
    const { meter } = this.output;
    meter.note(live.record.execution_id, live.record.output_bytes);
    if (meter.roomBytes > 0) return;
    // Deferred, so that a job which has already ended is settled by its own status.
    queueMicrotask(() => void live.stop({ ending: 'output_limit', diagnostic: meter.refusal }));
  }

  private filesOf(execution: Execution): JobFiles {
    return {
      socketPath: this.services.places.socket(`job-${execution.execution_id}`),
      spoolPath: this.output.rawPath(execution),
    };
  }
}
