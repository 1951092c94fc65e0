import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import { KILL_GRACE_MS } from '@shared/limits';
import { systemClock, type Timer } from '../../runtime/clock';

const POLL_MS = 25;
const KILL_WHEN_INPUT_ENDS = 'read -r _; kill -s KILL -- "-$1"';

async function ps(...args: string[]): Promise<string> {
  const listing = await promisify(execFile)('/bin/ps', args).catch(() => ({ stdout: '' }));
  return listing.stdout;
}

function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-id, signal);
  } catch {
    return false;
  }
}

/** A command and the children that stay in its process group. One that leaves is out of reach. */
export class ProcessGroup {
  /** Its stdin ends when this process dies, however that happens. */
  private readonly watchdog: ChildProcess;
  private killTimer: Timer | undefined;
  private gone = false;

  constructor(private readonly id: number) {
    this.watchdog = spawn('/bin/sh', ['-c', KILL_WHEN_INPUT_ENDS, 'sh', String(id)], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    }).on('error', () => this.stop());
  }

  interrupt(): void {
    this.signal('SIGINT');
  }

  /** A shell on a terminal gives each job a group of its own. */
  async interruptForeground(): Promise<void> {
    const foreground = Number(await ps('-o', 'tpgid=', '-p', String(this.id)));
    this.signal('SIGINT', foreground > 1 ? foreground : this.id);
  }

  stop(): void {
    if (this.gone || this.killTimer) return;
    this.signal('SIGTERM');
    this.signal('SIGCONT');
    this.killTimer = systemClock.after(KILL_GRACE_MS, () => this.signal('SIGKILL'));
  }

  /** Ends what outlived the leader, and resolves to how many processes that was. */
  async sweep(): Promise<number> {
    const leftovers = await this.countLiving();
    if (leftovers > 0) this.stop();
    while (await this.countLiving()) {
      await new Promise<void>((resolve) => systemClock.after(POLL_MS, resolve));
    }
    this.gone = true;
    this.killTimer?.cancel();
    this.watchdog.kill('SIGKILL');
    return leftovers;
  }

  private signal(signal: NodeJS.Signals, group = this.id): void {
    if (!this.gone) signalGroup(group, signal);
  }

  private async countLiving(): Promise<number> {
    if (!signalGroup(this.id, 0)) return 0;
    const rows = (await ps('-A', '-o', 'pgid=', '-o', 'stat=')).split('\n');
    return rows
      .map((row) => row.trim().split(/\s+/))
      .filter(([group, state]) => Number(group) === this.id && !state?.startsWith('Z')).length;
  }
}
