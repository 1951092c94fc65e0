import type { Command } from 'commander';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, report } from '../report';

interface SendOptions extends JsonOption {
  owner?: string;
  key?: string;
}

export function registerSend(program: Command): void {
  program
    .command('send')
    .description("drop a message in an agent's mailbox, and wake it")
    .argument('<session>')
    .argument('<text>')
    .option('--owner <path>', 'a sub-agent, such as /root/tests')
    .option('--key <key>', 'send nothing where this key has been sent before')
    .addOption(jsonOption())
    .action(async (session_id: string, text: string, options: SendOptions) => {
      const message = { session_id, text, owner: options.owner, key: options.key };
      await asOperator((link) => link.call('sessions.send', message));
      report(options, { session_id }, () => `Sent to session ${session_id}.`);
    });
}
