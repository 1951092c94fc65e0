import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { launch } from '../../../base/process/launch';
import type {
  LaunchSpec,
  ProcessListener,
  RunningProcess,
} from '../../../base/process/launch-spec';
import { randomId } from '../../../base/runtime/ids';
import { type AppCall, onLines, send, type ToHelper } from './helper-messages';

export interface HelperListener extends ProcessListener {
  /** Gives the value of a call of `app`, or throws. */
  answer(method: string, argument: unknown): Promise<unknown>;
}

function newAddress(runtimeFolder: string): string {
  const name = `eval-${randomId(12)}`;
  return process.platform === 'win32'
    ? `\\\\.\\pipe\\watchdeck-${name}`
    : join(runtimeFolder, `${name}.sock`);
}

/**
 * The process that live JavaScript runs in. It is launched as a direct command is, so it and all
 * that it starts end with the supervisor. Such a process has no stdin, hence the socket.
 */
export class HelperProcess {
  readonly process: RunningProcess;
  private readonly socket: Promise<Socket>;

  constructor(
    spec: LaunchSpec,
    { runtimeFolder, sessionId }: { runtimeFolder: string; sessionId: string },
    private readonly listener: HelperListener,
  ) {
    const address = newAddress(runtimeFolder);
    const server = createServer().listen(address);
    let failure: string | undefined;
    server.on('error', (error) => {
      failure = messageOf(error);
      this.process.stop();
    });
    this.socket = new Promise((resolve) => {
      server.once('connection', (socket) => {
        server.close();
        socket.on('error', () => this.process.stop());
        onLines(socket, (line) => void this.serve(socket, line));
        resolve(socket);
      });
    });
    this.process = launch(
      { ...spec, argv: [...spec.argv, address, sessionId] },
      {
        ...listener,
        ended: (end) => {
          server.close();
          listener.ended(failure === undefined ? end : { kind: 'launch_failed', cause: failure });
        },
      },
    );
  }

  send(message: ToHelper): void {
    void this.socket.then((socket) => send(socket, message));
  }

  private async serve(socket: Socket, line: string): Promise<void> {
    let id = 0;
    try {
      const call = JSON.parse(line) as AppCall;
      id = call.id;
      const value = await this.listener.answer(call.method, call.argument);
      send(socket, { type: 'answer', id, value });
    } catch (error) {
      send(socket, { type: 'answer', id, error: messageOf(error) });
    }
  }
}
