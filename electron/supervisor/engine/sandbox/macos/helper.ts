import { type ChildProcess, fork } from 'node:child_process';
import { KILL_GRACE_MS } from '@shared/limits';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { builtFile } from '../../../base/runtime/installation';
import { CONCLUDED, WRAP, type WrapRequest } from './helper-protocol';

/** One process that runs `@anthropic-ai/sandbox-runtime`. It ends with the supervisor. */
export class Helper {
  alive = true;
  private readonly child: ChildProcess;
  private readonly connection: MessageConnection;
  private readonly exited: Promise<void>;

  constructor(folder: string, env: Record<string, string>) {
    this.child = fork(builtFile('seatbelt-helper.cjs'), {
      cwd: folder,
      env: { ...env, PATH: '/usr/bin:/bin', ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.connection = createMessageConnection(
      new IPCMessageReader(this.child),
      new IPCMessageWriter(this.child),
    );
    this.connection.listen();
    this.exited = new Promise<unknown>((resolve) => {
      this.child.once('exit', resolve).on('error', resolve);
    }).then(() => {
      this.alive = false;
      this.connection.dispose();
    });
  }

  async wrap(request: WrapRequest): Promise<string> {
    try {
      return await this.connection.sendRequest(WRAP, request);
    } catch (error) {
      throw this.alive ? error : new Error("The sandbox's helper process ended. Try again.");
    }
  }

  commandEnded(): void {
    // A helper that has just died has nothing left to tidy.
    if (this.alive) this.connection.sendNotification(CONCLUDED).catch(() => {});
  }

  end(): Promise<void> {
    this.alive = false;
    if (this.child.connected) this.child.disconnect();
    // One that hangs would never hear that, and would hold up a quit.
    const kill = setTimeout(() => this.child.kill('SIGKILL'), KILL_GRACE_MS);
    return this.exited.finally(() => clearTimeout(kill));
  }
}
