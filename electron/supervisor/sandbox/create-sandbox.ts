import type { Services } from '../runtime/services';
import { NoSandbox } from './direct';
import { BubblewrapSandbox } from './linux/bubblewrap-sandbox';
import type { Sandbox } from './sandbox';

/** This platform's sandbox, already probed. */
export async function createSandbox(services: Services): Promise<Sandbox> {
  const sandbox =
    process.platform === 'linux' ? new BubblewrapSandbox(services) : new NoSandbox(services.places);
  await sandbox.probe();
  return sandbox;
}
