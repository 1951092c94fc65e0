import { messageOf } from '@shared/errors';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { Supervisor } from '../../supervisor/supervisor';

/** Starts a supervisor, prints its status and stops it again. */
async function trial(): Promise<void> {
  const supervisor = await Supervisor.start({ places: resolvePlaces() });
  console.log(JSON.stringify(supervisor.status.current));
  await supervisor.stop();
}

trial().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
