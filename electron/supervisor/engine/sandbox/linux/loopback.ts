import { spawn } from 'node:child_process';
import { closeSync, readlinkSync } from 'node:fs';
import { openInitPipe } from '../../../base/process/init-channel';
import { INIT_FD } from '../../../base/process/init-protocol';
import type { LoopbackAddress } from '../../../base/process/launch-spec';
import { builtFile } from '../../../base/runtime/installation';

const START_TIMEOUT_MS = 20_000;

interface HolderOptions {
  mounts?: string[];
  /** Gives up on a start that is still under way. */
  signal?: AbortSignal;
}

function leaseOf(pid: number): string {
  return readlinkSync(`/proc/${pid}/fd/${INIT_FD.lease}`);
}

/** This process's lease on a network namespace. `native/loopback.c` says how it ends. */
export class Loopback {
  readonly address: LoopbackAddress;
  private readonly lease: number;

  /** Joins the holder with this id. */
  constructor(pid: number) {
    this.address = { pid, lease: leaseOf(pid) };
    this.lease = openInitPipe(pid, 'lease');
  }

  /** bubblewrap makes the namespace, as Ubuntu lets no other program do so. */
  static create(bwrap: string, { mounts = [], signal }: HolderOptions = {}): Promise<Loopback> {
    const namespaces = ['--unshare-user', '--unshare-net', '--ro-bind', '/', '/', ...mounts];
    const child = spawn(bwrap, [...namespaces, '--', builtFile('init'), 'loopback'], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: START_TIMEOUT_MS,
      killSignal: 'SIGKILL',
      signal,
    });
    return new Promise<string>((resolve, reject) => {
      child.on('error', reject);
      let complaint = '';
      child.stderr.on('data', (bytes) => {
        complaint += bytes;
      });
      child.stdout.once('data', (bytes) => resolve(String(bytes)));
      const fail = (): void => reject(new Error(complaint.trim() || `${bwrap} did not answer.`));
      // What a killed program left behind may hold its pipes open for ever.
      child.on('close', fail).on('exit', () => child.killed && fail());
    })
      .then((answer) => new Loopback(Number(answer)))
      .finally(() => {
        child.stdout.destroy();
        child.stderr.destroy();
      });
  }

  get isAlive(): boolean {
    try {
      return leaseOf(this.address.pid) === this.address.lease;
    } catch {
      return false;
    }
  }

  close(): void {
    closeSync(this.lease);
  }
}
