import { closeSync } from 'node:fs';
import { InitChannel, openInitPipes } from './init-channel';
import { encodeWrapper } from './init-protocol';
import { killGroup } from './kill-group';
import type { LaunchSpec, Wrapper } from './launch-spec';
import { forkInit } from './spawner';

/** An init that sets up its sandbox now, and then waits in it for a command. */
export class SpareInit {
  readonly channel: InitChannel;
  readonly output: number;
  readonly errors: number;
  private readonly setUp: Buffer;
  private isGone = false;

  private constructor(
    readonly pid: number,
    wrapper: Wrapper,
    /** The init checks that each of these is still a mount before it starts the command. */
    readonly mountPoints: string[],
  ) {
    this.setUp = encodeWrapper(wrapper, { spare: true });
    // Now, since bubblewrap closes the ends that they are opened through.
    [this.output, this.errors] = openInitPipes(pid, ['output', 'errors']);
    try {
      this.channel = new InitChannel(pid, { report: () => {}, gone: () => this.noteGone() });
    } catch (error) {
      this.closeOutput();
      throw error;
    }
    this.channel.send(this.setUp);
  }

  static async start(wrapper: Wrapper, mountPoints: string[]): Promise<SpareInit> {
    const pid = await forkInit();
    try {
      return new SpareInit(pid, wrapper, mountPoints);
    } catch (error) {
      killGroup(pid);
      throw error;
    }
  }

  /** Whether a new init for `spec` would be told to set up exactly the same. */
  fits({ wrapper, stdio }: LaunchSpec): boolean {
    if (this.isGone || stdio === 'pty') return false;
    return this.setUp.equals(encodeWrapper(wrapper, { spare: true }));
  }

  discard(): void {
    if (!this.isGone) killGroup(this.pid);
    this.channel.close();
    this.closeOutput();
  }

  private noteGone(): void {
    this.isGone = true;
  }

  private closeOutput(): void {
    closeSync(this.output);
    closeSync(this.errors);
  }
}
