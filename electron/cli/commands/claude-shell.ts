import { WatchdeckError } from '@shared/errors';
import type { Command } from 'commander';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { attachAgent } from '../agent-connection';
import { conversationKey } from '../clients/adapter';
import { PROOF_ANSWER, PROOF_COMMAND } from '../clients/claude-shell/protocol';
import { commandInScript } from '../clients/claude-shell/shell-script';
import { run, STATUS } from './run';

async function runScript(
  script: string,
  options: { launch: string; session?: string },
): Promise<void> {
  process.exitCode = STATUS.failed;
  const command = commandInScript(script);
  if (command === undefined) {
    const message =
      'Claude Code wrapped this command in a way that Watchdeck does not know, so it did not run.';
    throw new WatchdeckError('invalid_input', message);
  }
  if (command === PROOF_COMMAND) {
    console.log(PROOF_ANSWER);
    process.exitCode = 0;
    return;
  }
  const conversation = process.env.CLAUDE_CODE_SESSION_ID;
  const attachment = {
    resume_key: conversation && conversationKey({ command: 'claude' }, conversation),
    launch: options.launch,
    session_id: options.session,
    workspace: process.cwd(),
  };
  const client = await attachAgent(resolvePlaces(), attachment);
  await run(client, command).finally(() => client.channel.close());
}

export function registerClaudeShell(program: Command): void {
  program
    .command('claude-shell', { hidden: true })
    .description("run a command of Claude Code's shell in its launch's session")
    .argument('<script>')
    .requiredOption('--launch <id>')
    .option('--session <id>')
    .action(runScript);
}
