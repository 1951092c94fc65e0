import type { Execution } from '@shared/execution';
import { KIB } from '@shared/limits';
import type { Caller } from '../supervisor/base/runtime/caller';
import { bashProgram } from '../supervisor/engine/executions/bash-program';
import type { LiveExecution } from '../supervisor/engine/executions/live-execution';
import type { ExecutionHooks } from '../supervisor/engine/executions/request';
import type { ConnectionFace } from '../supervisor/faces/connection-face';
import type { Channel } from './rpc/channel';
import { NOTIFICATIONS } from './rpc/protocol';

/** Past this the command waits for its reader, as it would on a pipe. */
const MAX_BACKLOG_BYTES = 512 * KIB;

/** The command of one `watchdeck run`. It stays in the foreground for as long as that waits. */
export class StreamedRun {
  private live: LiveExecution | undefined;

  constructor(
    private readonly channel: Channel,
    private readonly face: ConnectionFace,
  ) {}

  async start(
    caller: Caller,
    command: string,
    signal: AbortSignal,
    workdir?: string,
  ): Promise<Execution> {
    const { sessions, executions } = this.face;
    sessions.touch(caller);
    const id = executions.submit(caller, {
      kind: 'bash',
      command,
      program: bashProgram(command),
      stdio: 'split',
      workdir,
      hooks: (live) => this.relay(live),
      joinable: false,
    });
    const live = executions.live(id);
    if (live === undefined) return executions.get(id);
    this.live = live;
    live.holdInForeground();
    void this.channel.notify(NOTIFICATIONS.runState, { state: live.record.state });
    signal.addEventListener('abort', () => {
      void live.stop({ ending: 'stopped', diagnostic: 'Its "watchdeck run" went away.' });
    });
    return live.finished;
  }

  interrupt(): null {
    const { live } = this;
    if (live?.controls === undefined) void live?.stop();
    else this.face.interrupt(live.record);
    return null;
  }

  private relay(live: LiveExecution): ExecutionHooks {
    return {
      output: (stream, bytes): void => {
        const base64 = bytes.toString('base64');
        const sent = this.channel.notify(NOTIFICATIONS.runOutput, { stream, base64 });
        if (this.channel.backlogBytes <= MAX_BACKLOG_BYTES || live.record.state !== 'running')
          return;
        live.controls?.pause();
        void sent.then(() => live.controls?.resume());
      },
    };
  }
}
