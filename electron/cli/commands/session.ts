import { resolve } from 'node:path';
import { type Mode, modeSchema, type Tier, tierSchema } from '@shared/boundary';
import type { Session } from '@shared/session';
import { type Command, Option } from 'commander';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, printable, report, table } from '../report';

interface Settings extends JsonOption {
  mode?: Mode;
  tier?: Tier;
  name?: string;
}

function withSettings(command: Command): Command {
  return command
    .addOption(new Option('--mode <mode>', 'when a person is asked').choices(modeSchema.options))
    .addOption(new Option('--tier <tier>', 'what a command can touch').choices(tierSchema.options))
    .option('--name <name>', 'what the window calls it')
    .addOption(jsonOption());
}

function stateOf({ closed_at, paused, connected }: Session): string {
  if (closed_at !== undefined) return 'closed';
  if (paused) return 'paused';
  return connected ? 'connected' : 'open';
}

function sessionTable(sessions: Session[]): string {
  return table(
    sessions,
    {
      ID: (session) => session.id,
      NAME: (session) => session.name,
      STATE: stateOf,
      MODE: (session) => session.mode,
      TIER: (session) => session.tier + (session.tier_pinned ? ' (pinned)' : ''),
      WORKSPACE: (session) => session.workspace,
    },
    'There are no sessions.',
  );
}

async function create({
  workspace,
  mode,
  tier,
  name,
}: Settings & { workspace: string }): Promise<void> {
  const input = { workspace: resolve(workspace), mode, tier, name };
  const session = await asOperator((link) => link.call('sessions.create', input));
  // Scripts read the id from this, with or without --json.
  console.log(JSON.stringify(session, undefined, 2));
}

async function set(
  session_id: string,
  options: Settings & { archived?: boolean; unpinTier?: true },
): Promise<void> {
  const { mode, tier, name, archived, unpinTier: unpin_tier } = options;
  const { session, older_authority } = await asOperator((link) =>
    link.call('sessions.update', { session_id, mode, tier, name, archived, unpin_tier }),
  );
  report(options, { ...session, older_authority }, () => {
    const warnings = older_authority.map(
      ({ execution_id, command }) =>
        `${execution_id} still runs with its older authority: ${printable(command)}`,
    );
    return [sessionTable([session]), ...warnings].join('\n');
  });
}

export function registerSession(program: Command): void {
  const session = program.command('session').description('open, list, change and close sessions');
  withSettings(session.command('new').description('open a session, and print it as JSON'))
    .option('--workspace <folder>', 'its folder', '.')
    .action(create);
  session
    .command('list')
    .description('list the sessions')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      report(options, await asOperator((link) => link.call('sessions.list', {})), sessionTable);
    });
  withSettings(session.command('set').description('change a session').argument('<id>'))
    .addOption(new Option('--unpin-tier', 'go back to the default tier').conflicts('tier'))
    .option('--archived', 'hide it in the window')
    .option('--no-archived', 'show it again')
    .action(set);
  session
    .command('close')
    .description('close a session and end its commands')
    .argument('<id>')
    .addOption(jsonOption())
    .action(async (session_id: string, options: JsonOption) => {
      const closed = await asOperator((link) => link.call('sessions.close', { session_id }));
      report(options, closed, () => `Closed session ${session_id}.`);
    });
}
