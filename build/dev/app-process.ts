import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Command, say } from '../setup/programs';

/** An app that shows an error box at its start does not answer SIGTERM. */
const KILL_AFTER_MS = 10_000;

/** The running app. Each step waits for the last, as a state folder takes one app at a time. */
export class AppProcess {
  private child: ChildProcess | undefined;
  private isClosed = false;
  private steps: Promise<void> = Promise.resolve();

  constructor(
    private readonly command: Command,
    private readonly env: NodeJS.ProcessEnv,
    private readonly onQuit: () => void,
  ) {}

  restart(): void {
    this.steps = this.stop().then(() => this.start());
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.stop();
  }

  private stop(): Promise<void> {
    this.steps = this.steps.then(async () => {
      const { child } = this;
      if (child === undefined) return;
      this.child = undefined;
      const timer = setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS);
      child.kill();
      await once(child, 'exit');
      clearTimeout(timer);
    });
    return this.steps;
  }

  private start(): void {
    if (this.isClosed) return;
    say('starting the app');
    const [program, ...args] = this.command;
    const child = spawn(program, args, { env: this.env, stdio: 'inherit' });
    this.child = child;
    child.on('exit', (code, signal) => {
      if (this.child !== child) return;
      this.child = undefined;
      if (code === 0) this.onQuit();
      else say(`the app ended with ${signal ?? code}, and starts again when its code changes`);
    });
  }
}
