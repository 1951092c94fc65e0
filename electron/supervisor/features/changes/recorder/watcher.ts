import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { builtFile } from '../../../base/runtime/installation';

export interface WatchListener {
  /** Something happened to a name in a watched folder. */
  touched(watch: number, name: string): void;
  /** The kernel has dropped this watch, as it does when the folder is removed. */
  dropped(watch: number): void;
  /** Events were lost. */
  overflowed(): void;
}

/** The answer to every request once the process is gone. No error has this number. */
const GONE = -10_000;

/** The process that reads inotify for every workspace. `native/watch.c` describes the messages. */
export class Watcher {
  isAlive = true;
  readonly listeners = new Set<WatchListener>();
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly answers: ((answer: number) => void)[] = [];
  /** Nested workspaces get the same watch for the same folder. */
  private readonly users = new Map<number, Set<WatchListener>>();
  private unread = '';

  constructor() {
    this.child = spawn(builtFile('init'), ['watch'], {
      cwd: '/',
      env: {},
      // A Ctrl+C in the supervisor's terminal must not end it before the last checkpoint.
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.child.on('error', () => this.end());
    this.child.on('close', () => this.end());
    this.child.stdin.on('error', () => this.end());
    this.child.stdout.setEncoding('latin1').on('data', (text: string) => this.receive(text));
  }

  /** Gives each folder's watch, or the negative number of an error. */
  async watch(listener: WatchListener, folders: string[]): Promise<number[]> {
    const watches = await this.ask(folders.map((folder) => `+${folder}`));
    for (const watch of watches) {
      if (watch > 0) this.users.set(watch, (this.users.get(watch) ?? new Set()).add(listener));
    }
    return watches;
  }

  unwatch(listener: WatchListener, watch: number): void {
    const users = this.users.get(watch);
    if (!users?.delete(listener) || users.size > 0) return;
    this.users.delete(watch);
    this.child.stdin.write(`-${watch}\0`);
  }

  /** Resolves once every event of a finished system call has been heard, or the process is gone. */
  async catchUp(): Promise<void> {
    await this.ask(['?']);
  }

  async close(): Promise<void> {
    if (!this.isAlive) return;
    const closed = new Promise((resolve) => this.child.once('close', resolve));
    this.child.kill('SIGKILL');
    await closed;
  }

  private ask(requests: string[]): Promise<number[]> {
    if (!this.isAlive) return Promise.resolve(requests.map(() => GONE));
    this.child.stdin.write(`${requests.join('\0')}\0`, 'latin1');
    return Promise.all(
      requests.map(() => new Promise<number>((resolve) => this.answers.push(resolve))),
    );
  }

  private receive(text: string): void {
    const messages = (this.unread + text).split('\0');
    this.unread = messages.pop() ?? '';
    for (const message of messages) {
      const number = Number.parseInt(message.slice(1), 10);
      if (message.startsWith('=')) this.answers.shift()?.(number);
      if (message.startsWith('x')) this.users.delete(number);
      for (const listener of this.listeners) {
        if (message.startsWith('e')) listener.touched(number, message.replace(/^e\d+\//, ''));
        else if (message.startsWith('x')) listener.dropped(number);
        else if (message === '!') listener.overflowed();
      }
    }
  }

  private end(): void {
    this.isAlive = false;
    for (const answer of this.answers.splice(0)) answer(GONE);
  }
}
