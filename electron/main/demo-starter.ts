import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { WatchdeckError } from '@shared/errors';
import { builtFile } from '../supervisor/base/runtime/installation';

/** Runs the demo's agents as a process of their own, one demo at a time. */
export class DemoStarter {
  private started: Promise<void> | undefined;

  /** Settles once the agents have attached, which is when the demo first prints. */
  start(): Promise<void> {
    this.started ??= new Promise((resolve, reject) => {
      const demo = spawn(process.execPath, [builtFile('demo.cjs')], {
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      const complaint = text(demo.stderr);
      const stop = (): void => void demo.kill();
      process.once('exit', stop);
      demo.stdout.on('data', () => resolve());
      demo.on('error', reject).on('close', async () => {
        this.started = undefined;
        process.off('exit', stop);
        reject(new WatchdeckError('demo_failed', `The demo could not start. ${await complaint}`));
      });
    });
    return this.started;
  }
}
