import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts an X server for the caller alone. `name` is the value for DISPLAY. */
export async function startDisplay() {
  // Without -noreset it restarts as an app ends, and refuses the next one meanwhile.
  const options = ['-displayfd', '1', '-noreset', '-nolisten', 'tcp'];
  const xvfb = spawn('Xvfb', [...options, '-screen', '0', '1920x1200x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(xvfb, 'exit');
  const [said] = await Promise.race([once(xvfb.stdout, 'data'), exited]);
  if (!Buffer.isBuffer(said)) throw new Error(`Xvfb ended as it started, with status ${said}.`);
  return {
    name: `:${Number(said)}`,
    async stop() {
      xvfb.kill();
      await exited;
    },
  };
}
