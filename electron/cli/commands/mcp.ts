import { YIELD_MS } from '@shared/limits';
import { type Command, Option } from 'commander';
import { sessionOption } from '../agent-connection';
import type { BridgeOptions } from '../bridge/conversations';
import { wholeNumberFrom } from '../number-options';

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description("serve Watchdeck's tools to an agent over MCP on stdio")
    .addOption(sessionOption())
    .option(
      '--budget-ms <ms>',
      'how long a call may block (default: 45000)',
      wholeNumberFrom(YIELD_MS.min),
    )
    .addOption(new Option('--launch <id>').hideHelp())
    .action(async (options: BridgeOptions) => {
      // Loaded here, so that other commands do not pay for the MCP library.
      const { serveBridge } = await import('../bridge/bridge');
      serveBridge(options);
    });
}
