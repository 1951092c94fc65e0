import { resolve } from 'node:path';
import type { Mode, Tier } from '@shared/boundary';
import { modeSchema, tierSchema } from '@shared/boundary';
import { CLIENT_NAMES } from '@shared/clients';
import { type Command, Option } from 'commander';
import { attachToAgent } from '../attach-to-agent';
import { confirmChangedSettings } from '../clients/changed-settings';
import { adapterNamed } from '../clients/registry';
import { asOperator } from '../connections';
import type { JsonOption } from '../report';
import { jsonOption, report } from '../report';

interface StartOptions {
  workspace: string;
  worktree?: string | false;
  allowDirty?: boolean;
  setUp?: string;
  prompt?: string;
  mode?: Mode;
  tier?: Tier;
  confine?: boolean;
}

async function start(name: string, options: StartOptions): Promise<void> {
  const { worktree, allowDirty: allow_dirty, setUp: set_up, prompt, mode, tier, confine } = options;
  const request = {
    ...{ worktree, allow_dirty, set_up, prompt, mode, tier, confine },
    client: adapterNamed(name).command,
    workspace: resolve(options.workspace),
    environment: process.env as Record<string, string>,
  };
  const started = await asOperator(async (link) => {
    const accepted_changes = await confirmChangedSettings(link, request);
    return link.call('agents.start', { ...request, accepted_changes });
  });
  // Scripts read the session from this, with or without --json.
  console.log(JSON.stringify(started, undefined, 2));
}

export function registerAgent(program: Command): void {
  const agent = program
    .command('agent')
    .description('start agents on terminals that Watchdeck holds');

  agent
    .command('start')
    .description('start a client, by default in a new worktree and confined')
    .argument('<client>', CLIENT_NAMES.join(', '))
    .option('--workspace <dir>', 'the repository or folder', '.')
    .option(
      '--worktree <branch>',
      "the new worktree's branch; by default it is named after the prompt",
    )
    .option('--no-worktree', 'work in the folder itself')
    .option('--allow-dirty', 'start from the last commit, although the repository has changes')
    .option('--set-up <command>', 'run this confined before the client starts')
    .option('--prompt <text>', 'the first prompt')
    .addOption(new Option('--mode <mode>', 'when a person is asked').choices(modeSchema.options))
    .addOption(new Option('--tier <tier>', 'what a command can touch').choices(tierSchema.options))
    .option('--confine', 'confine the client itself, which is the default on Linux')
    .option('--no-confine', 'confine only its commands')
    .addOption(jsonOption())
    .action(start);

  agent
    .command('attach')
    .description("open an agent's terminal in this one; Ctrl-] leaves it running")
    .argument('<session>')
    .action((sessionId: string) => asOperator((link) => attachToAgent(link, sessionId)));

  agent
    .command('prompt')
    .description('type a prompt into an agent, as soon as it is at an empty one')
    .argument('<session>')
    .argument('<text>')
    .addOption(jsonOption())
    .action(async (session_id: string, text: string, options: JsonOption) => {
      await asOperator((link) => link.call('agents.prompt', { session_id, text }));
      report(
        options,
        { session_id },
        () => 'It is typed in as soon as the agent is at an empty prompt.',
      );
    });

  for (const [name, description, outcome] of [
    ['stop', "end an agent's client; its session and its worktree stay", 'Stopped'],
    ['resume', 'start a stopped agent again, in its conversation', 'Resumed'],
  ] as const) {
    agent
      .command(name)
      .description(description)
      .argument('<session>')
      .addOption(jsonOption())
      .action(async (session_id: string, options: JsonOption) => {
        await asOperator((link) => link.call(`agents.${name}`, { session_id }));
        report(options, { session_id }, () => `${outcome} the agent of session ${session_id}.`);
      });
  }
}
