import type { Command } from 'commander';
import { builtFile } from '../../supervisor/base/runtime/installation';
import { findElectron } from '../electron-runtime';
import { handOver } from '../hand-over';

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run the supervisor with no window')
    .action(() =>
      handOver(findElectron(), [builtFile('serve.cjs')], {
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        // The channel carries nothing. Its closing tells the supervisor that we were killed.
        stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      }),
    );
}
