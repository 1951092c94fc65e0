import { execFileSync } from 'node:child_process';
import { messageOf } from '@shared/errors';
import { accessTo } from '../../supervisor/engine/sandbox/mount-plan';
import { entryAt } from '../../supervisor/engine/sandbox/real-path';
import type { ClientLayout } from './client-layout';
import type { ClientSandbox } from './client-sandbox';
import { watchPaths } from './path-watcher';

type Cover = 'hide' | 'protect';

/** A filesystem soon gives an inode's number to another file. */
function identityAt(path: string): string | undefined {
  const entry = entryAt(path);
  return entry && `${entry.dev}:${entry.ino}:${entry.birthtimeMs}`;
}

function coversOf({ plan, paths }: ClientLayout, settings: string[]): Map<string, Cover> {
  const covers = new Map<string, Cover>();
  for (const [index, { kind, path, source }] of plan.entries()) {
    const around = accessTo(plan.slice(0, index), path);
    if (kind === 'read' && source === undefined && around === 'write') covers.set(path, 'protect');
    if (kind === 'hidden' && paths.unreadable.includes(path)) covers.set(path, 'hide');
  }
  for (const path of settings) covers.set(path, 'protect');
  // The user may log in to something while the client runs.
  for (const path of paths.unreadable) {
    const above = plan.filter((mount) => mount.path !== path);
    const isOpened = plan.some(({ kind, path: at }) => at === path && kind !== 'hidden');
    if (!entryAt(path) && !isOpened && accessTo(above, path) === 'read') covers.set(path, 'hide');
  }
  return covers;
}

/** Mounts again what is replaced from outside, as the kernel then drops the sandbox's mount. */
export class Covers {
  private readonly covers: Map<string, Cover>;
  private readonly covered = new Map<string, string | undefined>();

  /** Make it before the sandbox, so that nothing is replaced unseen between the two. */
  constructor(
    private readonly init: string,
    layout: ClientLayout,
    settings: string[],
  ) {
    this.covers = coversOf(layout, settings);
    for (const path of this.covers.keys()) {
      // bubblewrap mounts a link's target, and leaves the link itself open to be replaced.
      if (!entryAt(path)?.isSymbolicLink()) this.covered.set(path, identityAt(path));
    }
  }

  /** Call it before the client starts. Gives the function that stops it. */
  keep(sandbox: ClientSandbox): () => void {
    const paths = [...this.covers.keys()];
    for (const path of paths) this.renew(path, sandbox.pid);
    return watchPaths(paths, (path) => {
      try {
        this.renew(path, sandbox.pid);
      } catch (error) {
        sandbox.signal('SIGKILL');
        console.error(`watchdeck: the client was ended, as ${path} lay open. ${messageOf(error)}`);
      }
    });
  }

  /** Throws where the path is left open. */
  private renew(path: string, sandboxPid: number): void {
    const identity = identityAt(path);
    const cover = this.covers.get(path);
    if (cover === undefined || identity === this.covered.get(path)) return;
    this.covered.set(path, identity);
    if (identity === undefined) return;
    execFileSync(this.init, ['cover', String(sandboxPid), cover, path], { stdio: 'pipe' });
  }
}
