import { describeItem } from '@shared/display/item-kinds';
import type { AgentQuestion, InboxEntry, InboxItem } from '@shared/inbox';
import { isCard } from '@shared/inbox';
import type { Command } from 'commander';
import { asOperator } from '../connections';
import type { JsonOption } from '../report';
import { jsonOption, printable, report, timeCell } from '../report';
import { printCard } from './approvals';

function indented(text: string): string[] {
  return text.split('\n').map((line) => `  ${printable(line)}`);
}

function questionLines({ text, options }: AgentQuestion): string[] {
  const choices = options.map(
    ({ label, description }) => `  - ${label}${description ? `: ${description}` : ''}`,
  );
  return [text, ...choices].flatMap(indented);
}

function printItem(item: InboxItem): string {
  const { heading, responses } = describeItem(item);
  const where = item.session_id ? `session ${item.session_id}, ` : '';
  const commands = Object.entries(responses).map(([verb, label]) => `${verb} (${label})`);
  return [
    `${item.id}  ${item.kind}`,
    `  ${printable(heading)} (${where}${timeCell(item.created_at)})`,
    ...('path' in item ? indented(item.path) : []),
    ...(item.kind === 'question' ? item.questions.flatMap(questionLines) : indented(item.text)),
    ...('diff' in item && item.diff ? indented(item.diff) : []),
    `  Takes: ${commands.join(', ')}`,
  ].join('\n');
}

function printInbox(entries: InboxEntry[]): string {
  const printed = entries.map((entry) => (isCard(entry) ? printCard(entry) : printItem(entry)));
  return printed.join('\n\n') || 'Nothing needs you.';
}

export function registerInbox(program: Command): void {
  program
    .command('inbox')
    .description('list all that needs you, oldest first')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      report(options, await asOperator((link) => link.call('inbox.list', {})), printInbox);
    });

  program
    .command('answer')
    .description("answer an agent's question, or reply to its finished turn")
    .argument('<id>')
    .argument('<text...>', 'one text for each question')
    .addOption(jsonOption())
    .action(async (id: string, answers: string[], options: JsonOption) => {
      await asOperator((link) => link.call('inbox.answer', { id, answers }));
      report(options, { id, answers }, () => `Answered ${id}.`);
    });

  program
    .command('dismiss')
    .description('take an item that needs no answer out of the inbox')
    .argument('<id>')
    .addOption(jsonOption())
    .action(async (id: string, options: JsonOption) => {
      await asOperator((link) => link.call('inbox.dismiss', { id }));
      report(options, { id }, () => `Dismissed ${id}.`);
    });
}
