import type { Command } from 'commander';
import { builtFile } from '../../supervisor/base/runtime/installation';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { handOver } from '../hand-over';
import { ensureSupervisor } from '../supervisor-starter';

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('watch scripted agents run real commands in a scratch workspace')
    .action(async () => {
      await ensureSupervisor(resolvePlaces());
      // A bundle of its own keeps the MCP client out of every other command's start-up.
      await handOver(process.execPath, [builtFile('demo.cjs')], {});
    });
}
