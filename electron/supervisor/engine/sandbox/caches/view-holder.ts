import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { z } from 'zod';
import { fieldsFrame, INIT_FD, viewsHolderFields } from '../../../base/process/init-protocol';
import type { CacheViews, LoopbackAddress } from '../../../base/process/launch-spec';
import { startIdentity } from '../../../base/process/start-identity';
import { builtFile } from '../../../base/runtime/installation';
import { Loopback } from '../linux/loopback';
import { identityOf, realPathOf } from '../real-path';
import { digestOf } from './cache-folders';

const MOUNT_TIMEOUT_MS = 20_000;

const recordSchema = z.object({
  pid: z.number(),
  start_identity: z.string(),
  /** The identity that each folder had when its overlay was mounted. */
  mounted: z.record(z.string(), z.string()),
});

/** The folder with all that commands have written to the view which is mounted at `source`. */
export function changesFolderOf(source: string): string {
  return join(dirname(source), 'upper');
}

async function mountOverlay(
  holder: LoopbackAddress,
  folder: string,
  layers: string,
): Promise<void> {
  for (const name of ['upper', 'work', 'view']) mkdirSync(join(layers, name), { recursive: true });
  const helper = spawn(builtFile('init'), ['view'], {
    cwd: '/',
    env: {},
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    timeout: MOUNT_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  let complaint = '';
  helper.stderr?.on('data', (bytes) => {
    complaint += bytes;
  });
  const frame = fieldsFrame({ folder, layers, ...viewsHolderFields(holder) });
  // A helper that ends early says why on its stderr.
  (helper.stdio[INIT_FD.orders] as Writable).on('error', () => {}).end(Buffer.concat(frame));
  const [code] = await once(helper, 'close');
  if (code !== 0) throw new Error(complaint.trim().replace(/^init: /, '') || 'the mount timed out');
}

/** The process that keeps one repository's overlays mounted. It ends as a loopback's holder does. */
export class ViewHolder {
  private process: Loopback | undefined;
  private mounted: Record<string, string> = {};
  /** Folders that the kernel would not overlay. The next holder tries them again. */
  private readonly refused = new Set<string>();
  private lastTurn: Promise<unknown> = Promise.resolve();
  private readonly layers: string;
  private readonly recordFile: string;

  constructor(
    layers: string,
    private readonly onRefusal: (folder: string, error: unknown) => void,
  ) {
    this.layers = realPathOf(layers);
    this.recordFile = join(this.layers, 'holder');
  }

  /** Gives the views that it could mount. Calls take turns, so that no folder is mounted twice. */
  provide(folders: string[], bwrap: string): Promise<Omit<CacheViews, 'keptReal'>> {
    const turn = this.lastTurn.then(() => this.mountAll(folders, bwrap));
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  /** The record stays where a durable job still uses the holder, for the next supervisor. */
  close({ isInUse }: { isInUse: boolean }): void {
    if (this.process && !isInUse) rmSync(this.recordFile, { force: true });
    this.process?.close();
    this.process = undefined;
  }

  /** Resolves once no mount is under way. */
  async settled(): Promise<void> {
    await this.lastTurn;
  }

  private async mountAll(folders: string[], bwrap: string): Promise<Omit<CacheViews, 'keptReal'>> {
    const holder = await this.start(bwrap);
    const mounts: CacheViews['mounts'] = [];
    for (const path of folders.filter((folder) => !this.refused.has(folder))) {
      const layers = join(this.layers, digestOf(path));
      try {
        const identity = identityOf(path);
        if (this.mounted[path] !== identity) {
          await mountOverlay(holder, path, layers);
          this.mounted[path] = identity;
          const { pid } = holder;
          const record = { pid, start_identity: startIdentity(pid), mounted: this.mounted };
          writeFileSync(this.recordFile, JSON.stringify(record));
        }
        mounts.push({ path, source: join(layers, 'view'), identity });
      } catch (error) {
        this.refused.add(path);
        this.onRefusal(path, error);
      }
    }
    return { holder, mounts };
  }

  private async start(bwrap: string): Promise<LoopbackAddress> {
    if (this.process?.isAlive) return this.process.address;
    this.close({ isInUse: false });
    this.mounted = {};
    const mounts = ['--bind', this.layers, this.layers];
    this.process = this.rejoin() ?? (await Loopback.create(bwrap, { mounts }));
    return this.process.address;
  }

  private rejoin(): Loopback | undefined {
    try {
      const record = recordSchema.parse(JSON.parse(readFileSync(this.recordFile, 'utf8')));
      if (startIdentity(record.pid) !== record.start_identity) return undefined;
      const process = new Loopback(record.pid);
      this.mounted = record.mounted;
      return process;
    } catch {
      return undefined;
    }
  }
}
