import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex, Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { WatchdeckError } from '@shared/errors';
import { fieldsFrame } from '../../supervisor/base/process/init-protocol';
import type { Wrapper } from '../../supervisor/base/process/launch-spec';
import { FORWARDED_SIGNALS, signalStatus } from '../hand-over';
import type { ClientMount } from './client-layout';
import { MountArguments, type MountOptions } from './mount-arguments';

const ORDERS_FD = 3;
const INFO_FD = 4;

/** With `--new-session` no resize would arrive, so the init forbids typing into the terminal. */
const ISOLATION = [
  ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--unshare-cgroup-try'],
  ...['--cap-drop', 'ALL'],
  ...['--die-with-parent', '--as-pid-1'],
  ...['--info-fd', String(INFO_FD)],
];

export interface SandboxSpec extends Omit<MountOptions, 'firstFd'> {
  programs: { init: string; bwrap: string };
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  plan: ClientMount[];
  /** The client has a sandbox of its own, which needs a user namespace. */
  nestsSandbox: boolean;
}

function nestingArguments({ nestsSandbox }: SandboxSpec, help: string): string[] {
  if (!nestsSandbox) return help.includes('--disable-userns') ? ['--disable-userns'] : [];
  // Root needs this capability to be itself in a further user namespace.
  return process.getuid?.() === 0 ? ['--cap-add', 'CAP_SETFCAP'] : [];
}

function spawnBubblewrap(spec: SandboxSpec): ChildProcess {
  const { init, bwrap } = spec.programs;
  const help = execFileSync(bwrap, ['--help'], { encoding: 'utf8' });
  const firstFd = help.includes('--ro-bind-fd') ? INFO_FD + 1 : undefined;
  const mounts = new MountArguments({ ...spec, firstFd });
  try {
    mounts.add(spec.plan);
    const args = [
      ...['block-signals', bwrap, ...ISOLATION, ...nestingArguments(spec, help)],
      ...[...mounts.args, '--chdir', spec.cwd],
      ...['--', init, 'client', ...spec.argv],
    ];
    return spawn(init, args, {
      env: spec.env,
      stdio: ['inherit', 'inherit', 'inherit', 'pipe', 'pipe', ...mounts.descriptors],
    });
  } finally {
    mounts.close();
  }
}

/** A client's sandbox on this terminal. Its mounts come first, and `run` then starts the client. */
export class ClientSandbox {
  private constructor(
    private readonly bubblewrap: ChildProcess,
    /** Of the sandbox's init, which passes signals on to the client. */
    readonly pid: number,
    private readonly status: Promise<number>,
  ) {}

  static async open(spec: SandboxSpec): Promise<ClientSandbox> {
    const child = spawnBubblewrap(spec);
    const status = once(child, 'exit').then(
      ([code, signal]) => (code as number | null) ?? signalStatus(signal as string),
    );
    const orders = (child.stdio[ORDERS_FD] as Duplex).on('error', () => {});
    const ready = Promise.all([json(child.stdio[INFO_FD] as Readable), once(orders, 'data')]);
    const outcome = await Promise.race([ready.catch(() => status), status]);
    if (typeof outcome === 'number') {
      const message = "The client's sandbox could not be set up, so the client was not started.";
      throw new WatchdeckError('cannot_confine', message);
    }
    const { 'child-pid': pid } = outcome[0] as { 'child-pid': number };
    return new ClientSandbox(child, pid, status);
  }

  /** Gives the client's exit status. */
  run(walls: Pick<Wrapper, 'reachableSockets' | 'scopeAbstractSockets'>): Promise<number> {
    for (const signal of FORWARDED_SIGNALS) process.on(signal, () => this.signal(signal));
    const frame = fieldsFrame({
      reachable_socket: walls.reachableSockets,
      scope_abstract_sockets: walls.scopeAbstractSockets,
    });
    (this.bubblewrap.stdio[ORDERS_FD] as Duplex).end(Buffer.concat(frame));
    return this.status;
  }

  /** Ends every process inside, if any is left. */
  async close(): Promise<void> {
    this.signal('SIGKILL');
    await this.status;
  }

  signal(signal: NodeJS.Signals): void {
    const { exitCode, signalCode } = this.bubblewrap;
    try {
      if (exitCode === null && signalCode === null) process.kill(this.pid, signal);
    } catch {
      // The init has just ended.
    }
  }
}
