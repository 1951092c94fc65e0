import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Launcher } from '../../../../base/process/launch-spec';
import { PosixProcess } from '../../../../base/process/portable/posix-process';
import type { Services } from '../../../../base/services';
import { SeatbeltSandbox } from '../seatbelt-sandbox';

/** Notes its arguments beside itself, and runs the command with no confinement at all. */
const CONFINES_NOTHING = `printf '%s\\0' "$@" > "$0.arguments"
while [ "$1" != -- ]; do shift; done
shift
exec "$@"`;

export const launchAsOnMacOs: Launcher = (spec, listener) => new PosixProcess(spec, listener);

export function standInPath({ places }: Pick<Services, 'places'>): string {
  return join(places.config, 'sandbox-exec');
}

/** The sandbox for macOS, with a script in the place of `sandbox-exec`. It is not probed yet. */
export function sandboxWithStandIn(services: Services, script = CONFINES_NOTHING): SeatbeltSandbox {
  writeFileSync(standInPath(services), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return new SeatbeltSandbox(services, standInPath(services));
}
