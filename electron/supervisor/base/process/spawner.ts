import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { builtFile } from '../runtime/installation';

interface Request {
  resolve(pid: number): void;
  reject(error: Error): void;
}

/** The small process that forks inits, so that the supervisor never has to fork itself. */
class Spawner {
  alive = true;
  private readonly requests: Request[] = [];
  private readonly input: Socket;
  private readonly output: Socket;

  constructor() {
    const child = spawn(builtFile('init'), ['spawner'], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    child.on('error', (error) => this.fail(`Watchdeck's init cannot run: ${error.message}`));
    child.on('exit', () => this.fail("Watchdeck's init was ended from outside. Try again."));
    this.input = child.stdin as Socket;
    this.output = child.stdout as Socket;
    // A write to a dead spawner is reported by its exit.
    this.input.on('error', () => {});
    // Keeps this process alive until that exit has been heard.
    this.output.on('close', () => child.ref());
    createInterface({ input: this.output }).on('line', (line) => this.answer(line));
    child.unref();
    this.input.unref();
  }

  fork(): Promise<number> {
    return new Promise((resolve, reject) => {
      this.requests.push({ resolve, reject });
      this.output.ref();
      this.input.write('f');
    });
  }

  private answer(line: string): void {
    const request = this.requests.shift();
    if (this.requests.length === 0) this.output.unref();
    if (/^\d+$/.test(line)) request?.resolve(Number(line));
    else request?.reject(new Error(line));
  }

  private fail(cause: string): void {
    this.alive = false;
    for (const request of this.requests.splice(0)) request.reject(new Error(cause));
  }
}

let spawner: Spawner | undefined;

/** Gives the id of a new init that waits for its orders. It dies with this process. */
export function forkInit(): Promise<number> {
  if (!spawner?.alive) spawner = new Spawner();
  return spawner.fork();
}
