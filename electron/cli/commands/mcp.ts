import { type Command, Option } from 'commander';
import type { BridgeOptions } from '../bridge/conversations';
import { sessionOption } from '../connections';
import { wholeNumber } from '../report';

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description("serve Watchdeck's tools to an agent over MCP on stdio")
    .addOption(sessionOption())
    .option('--budget-ms <ms>', 'how long a call may block (default: 45000)', wholeNumber)
    .addOption(new Option('--launch <id>').hideHelp())
    .action(async (options: BridgeOptions) => {
      // Loaded here, so that other commands do not pay for the MCP library.
      const { serveBridge } = await import('../bridge/bridge');
      serveBridge(options);
    });
}
