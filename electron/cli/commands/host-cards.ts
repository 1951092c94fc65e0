import { resolve } from 'node:path';
import type { Command } from 'commander';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, printable, report } from '../report';

const SWITCHES = [
  { name: 'on', enabled: true, about: 'hold such a connection, and ask' },
  { name: 'off', enabled: false, about: 'refuse such a connection' },
];

export function registerHostCards(program: Command): void {
  const hostCards = program
    .command('host-cards')
    .description('choose where a running command may ask for a host that it has no grant for');
  hostCards
    .command('list', { isDefault: true })
    .description('list the workspaces that have them on')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      const workspaces = await asOperator((link) => link.call('hostCards.list', {}));
      report(
        options,
        workspaces.map((workspace) => ({ workspace })),
        () => workspaces.map(printable).join('\n') || 'Host cards are off in every workspace.',
      );
    });
  for (const { name, enabled, about } of SWITCHES) {
    hostCards
      .command(name)
      .description(about)
      .option('--workspace <dir>', 'by default, the current folder')
      .addOption(jsonOption())
      .action(async (options: JsonOption & { workspace?: string }) => {
        const input = { workspace: resolve(options.workspace ?? '.'), enabled };
        const workspace = await asOperator((link) => link.call('hostCards.set', input));
        const said = `Host cards are ${name} in ${printable(workspace)}.`;
        report(options, { workspace, enabled }, () => said);
      });
  }
}
