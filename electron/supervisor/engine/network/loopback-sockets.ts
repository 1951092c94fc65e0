import { type ChildProcess, spawn } from 'node:child_process';
import type { Server, Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { getSystemErrorName } from 'node:util';
import { fieldsFrame, INIT_FD, loopbackFields } from '../../base/process/init-protocol';
import type { LoopbackAddress } from '../../base/process/launch-spec';
import { builtFile } from '../../base/runtime/installation';

export interface Endpoint {
  address: string;
  port: number;
}

interface Request {
  resolve(handle: unknown): void;
  reject(error: Error): void;
}

/** Sockets inside any session's loopback. `native/sockets.c` makes them, and starts at first use. */
export class LoopbackSockets {
  private helper: ChildProcess | undefined;
  private readonly requests = new Map<number, Request>();
  private lastId = 0;

  /** Rejects with the system's name for the error, such as `EADDRINUSE`, as its message. */
  listen(loopback: LoopbackAddress, endpoint: Endpoint): Promise<Server> {
    return this.request(loopback, { ...endpoint, listen: true }) as Promise<Server>;
  }

  connect(loopback: LoopbackAddress, endpoint: Endpoint): Promise<Socket> {
    return this.request(loopback, { ...endpoint, listen: false }) as Promise<Socket>;
  }

  dispose(): void {
    this.helper?.kill();
  }

  private request(
    loopback: LoopbackAddress,
    wanted: Endpoint & { listen: boolean },
  ): Promise<unknown> {
    this.helper ??= this.startHelper();
    this.lastId += 1;
    const id = this.lastId;
    const frame = fieldsFrame({ id, ...wanted, ...loopbackFields(loopback), join_network: true });
    (this.helper.stdio[INIT_FD.orders] as Writable).write(Buffer.concat(frame));
    return new Promise((resolve, reject) => this.requests.set(id, { resolve, reject }));
  }

  private startHelper(): ChildProcess {
    const helper = spawn(builtFile('init'), ['sockets'], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'ipc'],
    });
    const fail = (): void => {
      if (this.helper !== helper) return;
      this.helper = undefined;
      const error = new Error("Watchdeck's socket helper has ended. Try again.");
      for (const request of this.requests.values()) request.reject(error);
      this.requests.clear();
    };
    helper.on('error', fail).on('exit', fail);
    helper.stdio[INIT_FD.orders]?.on('error', fail);
    helper.on('message', (message, handle) => {
      const { id, errno } = message as { id: number; errno?: number };
      const request = this.requests.get(id);
      this.requests.delete(id);
      if (handle) request?.resolve(handle);
      else request?.reject(new Error(errno ? getSystemErrorName(-errno) : 'the loopback is gone'));
    });
    return helper;
  }
}
