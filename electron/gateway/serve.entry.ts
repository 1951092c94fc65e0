import { messageOf, toFailure } from '@shared/errors';
import { logIfInternal, logUncaughtErrors, openLog } from '../supervisor/base/runtime/log';
import { resolvePlaces } from '../supervisor/base/runtime/places';
import { leaveStartFolder } from '../supervisor/base/runtime/start-folder';
import { startService } from './service';

/** The supervisor with no window, on Electron's Node. */
async function serve(): Promise<void> {
  // Listening first lets a signal that comes during start-up end it cleanly too.
  const told = new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve);
  });
  // To its caller, `watchdeck serve` is the supervisor, so killing that must leave none behind.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // Whoever started us may have stopped reading.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const places = resolvePlaces();
  leaveStartFolder(places);
  openLog(places, 'serve');
  const service = await startService({ places, hasWindow: false });
  logUncaughtErrors();
  const { alerts, sandbox } = service.supervisor.status.current;
  for (const alert of alerts) console.error(`watchdeck: ${alert.text}`);
  if (sandbox.problem) console.error(`watchdeck: ${sandbox.problem.cause} ${sandbox.problem.fix}`);
  console.log(`Watchdeck is ready (process ${process.pid}, state in ${places.state}).`);
  await told;
  await service.stop('signal');
}

serve().then(
  () => process.exit(0),
  (error: unknown) => {
    logIfInternal('The supervisor', error);
    // `cli/supervisor-starter.ts` passes this flag, as any running supervisor will do for it.
    const isTaken = toFailure(error).code === 'already_running';
    if (isTaken && process.argv.includes('--unless-running')) process.exit(0);
    console.error(`watchdeck: ${messageOf(error)}`);
    process.exit(1);
  },
);
