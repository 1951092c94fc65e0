import type { Services } from '../../base/services';
import { NoSandbox } from './direct';
import { BubblewrapSandbox } from './linux/bubblewrap-sandbox';
import { SeatbeltSandbox } from './macos/seatbelt-sandbox';
import type { Sandbox } from './sandbox';

function sandboxForPlatform(services: Services): Sandbox {
  if (process.platform === 'linux') return new BubblewrapSandbox(services);
  if (process.platform === 'darwin') return new SeatbeltSandbox(services);
  return new NoSandbox(services.places);
}

/** This platform's sandbox, already probed. */
export async function createSandbox(services: Services): Promise<Sandbox> {
  const sandbox = sandboxForPlatform(services);
  await sandbox.probe();
  return sandbox;
}
