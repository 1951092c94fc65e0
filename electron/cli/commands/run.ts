import { fstatSync } from 'node:fs';
import type { RunOutput } from '@shared/api/agent-api';
import type { Execution } from '@shared/execution';
import type { Command } from 'commander';
import type { AgentClient } from '../../gateway/agent-client';
import { NOTIFICATIONS } from '../../gateway/rpc/protocol';
import { describeState } from '../../supervisor/engine/executions/state-wording';
import { isWithin, realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { asAgent, type SessionOption, sessionOption } from '../agent-connection';
import { commandLine } from '../command-line';
import { currentFolder } from '../current-folder';
import { signalStatus } from '../hand-over';
import { printable } from '../report';

/** As `timeout` and `env` use them: Watchdeck's own failure, and a command that may not run. */
export const STATUS = { failed: 125, denied: 126 };

/** One word is a line for the shell; several are a program and its exact arguments. */
function commandLineOf(words: string[]): string {
  return words.length === 1 ? words.join('') : commandLine(words);
}

function statusOf({ ending, exit_code, signal }: Execution): number {
  if (exit_code !== undefined) return exit_code;
  if (signal !== undefined) return signalStatus(signal);
  return ending === 'denied' ? STATUS.denied : STATUS.failed;
}

function tell(text: string): void {
  console.error(`watchdeck: ${printable(text)}`);
}

/** Rules judge a command and never its input, so it gets none. Reading ours would use it up. */
function warnOfUnusedInput(): void {
  const input = fstatSync(0);
  if (input.isFIFO() || (input.isFile() && input.size > 0)) {
    tell(`Input is not passed on. Put the pipe or "<" inside the command: run -- 'a | b'.`);
  }
}

/** A session that is named from outside its workspace runs in that workspace. */
function workdirIn(workspace: string): string | undefined {
  const here = realPathOf(currentFolder());
  return isWithin(here, workspace) ? here : undefined;
}

export async function run(client: AgentClient, command: string): Promise<void> {
  warnOfUnusedInput();
  client.channel.onNotification(NOTIFICATIONS.runOutput, (payload) => {
    const { stream, base64 } = payload as RunOutput;
    // While nothing is read from the supervisor, it holds the command back.
    const hasRoom = process[stream].write(Buffer.from(base64, 'base64'));
    if (!hasRoom) client.channel.pauseUntilDrained(process[stream]);
  });
  client.channel.onNotification(NOTIFICATIONS.runState, (payload) => {
    const { state } = payload as Pick<Execution, 'state'>;
    if (state === 'awaiting_approval') tell("Waiting for the operator's approval.");
    if (state === 'queued') tell('Queued, as the session is paused or full.');
  });
  // A second Ctrl-C ends this process, and the supervisor then stops the command.
  process.once('SIGINT', () => void client.request('agent.interruptRun', {}).catch(() => {}));

  const workdir = workdirIn(client.session.workspace);
  const execution = await client.request('agent.run', { command, workdir });
  const { ending, diagnostic = '', hints } = execution;
  if (ending !== 'exited') tell(`The command ${describeState(execution)}. ${diagnostic}`.trim());
  for (const hint of hints) tell(hint.text);
  process.exitCode = statusOf(execution);
}

export function registerRun(program: Command): void {
  program
    .command('run')
    .description('run one command confined, stream its output and pass on its status')
    .argument('<command...>')
    .addOption(sessionOption())
    .passThroughOptions()
    .action((words: string[], options: SessionOption) => {
      process.exitCode = STATUS.failed;
      return asAgent(options, (client) => run(client, commandLineOf(words)));
    });
}
