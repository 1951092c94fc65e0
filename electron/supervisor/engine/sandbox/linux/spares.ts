import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { LaunchSpec, Wrapper } from '../../../base/process/launch-spec';
import { SpareInit } from '../../../base/process/spare-init';
import type { Clock, Timer } from '../../../base/runtime/clock';
import { log } from '../../../base/runtime/log';
import type { Mount } from '../mount-plan';
import { entryAt } from '../real-path';

/** A spare keeps every disk mounted that was mounted when it was made, so it must not wait long. */
export const SPARE_LIFETIME_MS = 60_000;
/** Each takes three small processes and five descriptors. */
export const MAX_SPARES = 12;
/** Lets the result of the command before it go out first. */
const HEAD_START_MS = 1;

/** The boundary of a command that has ended. */
interface LastBoundary {
  wrapper: Wrapper;
  plan: Mount[];
}

interface Spare extends LastBoundary {
  timer: Timer;
  ready?: { init: SpareInit; hostState: string };
}

function mountPointsOf({ plan, wrapper }: LastBoundary): string[] {
  const planned = plan.filter(({ kind }) => kind !== 'link').map(({ path }) => path);
  const others = [...(wrapper.masks?.hidden ?? []), ...(wrapper.views?.keptReal ?? [])];
  return [...new Set([...planned, ...others])];
}

/** What a sandbox is made from, beyond its wrapper: the host's mounts, and the file at each path. */
function describeHost(mountPoints: string[]): string {
  const files = mountPoints.map(entryAt).map((entry) => `${entry?.dev}:${entry?.ino}`);
  return [readFileSync('/proc/self/mountinfo', 'latin1'), ...files].join('\n');
}

/**
 * Sets up each session's next sandbox while its agent thinks. A command's boundary is still worked
 * out anew, and it gets the spare only where the wrapper, the host and the spare's mounts all agree.
 */
export class Spares {
  /** By session. */
  private readonly spares = new Map<string, Spare>();
  private isDisposed = false;

  constructor(private readonly clock: Clock) {}

  prepare(sessionId: string, boundary: LastBoundary): void {
    this.discard(sessionId);
    // Making room would have many busy sessions throw each other's spares away unused.
    if (this.isDisposed || this.spares.size >= MAX_SPARES) return;
    const timer = this.clock.after(HEAD_START_MS, () => {
      spare.timer = this.clock.after(SPARE_LIFETIME_MS, () => this.discard(sessionId));
      this.start(sessionId, spare).catch((error) => log.warn('No spare sandbox was made.', error));
    });
    const spare: Spare = { ...boundary, timer };
    this.spares.set(sessionId, spare);
  }

  /** Gives the session's spare where it is what `spec` would get anew, and else throws it away. */
  takeFor(spec: LaunchSpec): SpareInit | undefined {
    // A session is known by its loopback.
    const lease = spec.wrapper?.loopback?.lease;
    const found = [...this.spares].find(([, { wrapper }]) => wrapper.loopback?.lease === lease);
    if (found === undefined) return undefined;
    const [sessionId, spare] = found;
    const { ready } = spare;
    // Where the user has replaced a cache folder, the spare may hold the overlay of the old one.
    const hasSameViews = isDeepStrictEqual(spare.wrapper.views, spec.wrapper?.views);
    const isSame =
      hasSameViews &&
      ready?.init.fits(spec) &&
      ready.hostState === describeHost(ready.init.mountPoints);
    if (isSame) spare.ready = undefined;
    this.discard(sessionId);
    return isSame ? ready?.init : undefined;
  }

  discard(sessionId: string): void {
    const spare = this.spares.get(sessionId);
    this.spares.delete(sessionId);
    spare?.timer.cancel();
    spare?.ready?.init.discard();
  }

  dispose(): void {
    this.isDisposed = true;
    for (const sessionId of [...this.spares.keys()]) this.discard(sessionId);
  }

  private async start(sessionId: string, spare: Spare): Promise<void> {
    const mountPoints = mountPointsOf(spare);
    const hostState = describeHost(mountPoints);
    const init = await SpareInit.start(spare.wrapper, mountPoints);
    if (this.spares.get(sessionId) === spare) spare.ready = { init, hostState };
    else init.discard();
  }
}
