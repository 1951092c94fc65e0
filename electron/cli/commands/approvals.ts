import { resolve } from 'node:path';
import {
  type ApprovalScope,
  approvalScopeSchema,
  type Card,
  isCommandCard,
} from '@shared/approval';
import type { PathGrant } from '@shared/boundary';
import { dangerOf, describeCard, effectOf } from '@shared/display/card-kinds';
import { warningsOf } from '@shared/display/card-warnings';
import { secretFacts } from '@shared/display/secret-facts';
import { WatchdeckError } from '@shared/errors';
import { type Command, Option } from 'commander';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, printable, report, timeCell } from '../report';

const SCOPE_WORDS: Record<PathGrant['scope'], string> = {
  file: 'this file, in place only',
  tree: 'and everything in it',
  socket: 'this socket',
  git: "the repository's data, less hooks and configuration",
};

/** Nothing is cut short: the operator approves exactly this. */
export function printCard(card: Card): string {
  const { question, subject } = describeCard(card);
  const { network, paths } = card.grants;
  const effect = effectOf(card);
  const boundary = card.confined ? 'otherwise confined' : 'NO SANDBOX';
  const facts: (readonly [string, string | undefined | false])[] = [
    ['Asks', question],
    ['Danger', dangerOf(card)],
    ['From', `${card.owner} in session ${card.session_id}, at ${timeCell(card.created_at)}`],
    [isCommandCard(card) ? 'Command' : 'Request', subject],
    ['Folder', isCommandCard(card) && card.cwd],
    ['Diff', 'diff' in card && card.diff],
    ['Asked as', card.reason],
    ['Agent says', card.justification],
    ...secretFacts(card).map(({ name, text }) => [name, text] as const),
    ['Network', network === true ? 'any host' : network !== false && network.join(', ')],
    ...paths.map(
      ({ access, path, scope }) =>
        [access === 'read' ? 'Read' : 'Write', `${path} (${SCOPE_WORDS[scope]})`] as const,
    ),
    effect ? ['Allows', effect] : ['Boundary', isCommandCard(card) && boundary],
    ...warningsOf(card).map((warning) => ['Warning', warning] as const),
    ['Remember', card.remember?.patterns.join('; ') ?? 'never: this call only'],
    ['', card.remember?.summary],
  ];
  const lines = facts.flatMap(([label, text]) =>
    text ? `  ${label.padEnd(11)}${printable(text)}` : [],
  );
  return [`${card.id}  ${card.kind}`, ...lines].join('\n');
}

function printCards(cards: Card[]): string {
  return cards.map(printCard).join('\n\n') || 'No card is open.';
}

interface ApproveOptions extends JsonOption {
  for: ApprovalScope;
  rule?: string[];
  tree?: string[];
}

/** Opens each folder in place of the card's paths that lie in it. */
function treesFor(card: Card, folders: string[]): Record<string, string> {
  const offers = Object.entries(card.containing_trees ?? {});
  const choices = folders.flatMap((folder) => {
    const paths = offers.filter(([, offered]) => offered.includes(resolve(folder)));
    if (paths.length > 0) return paths.map(([path]) => [path, resolve(folder)]);
    const offered = [...new Set(offers.flatMap(([, trees]) => trees))].join(', ') || 'none';
    throw new WatchdeckError(
      'invalid_grant',
      `Card ${card.id} does not offer ${folder}. It offers: ${printable(offered)}.`,
    );
  });
  return Object.fromEntries(choices);
}

export function registerApprovals(program: Command): void {
  program
    .command('approvals')
    .description('list the open cards, oldest first')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      report(options, await asOperator((link) => link.call('approvals.list', {})), printCards);
    });
  program
    .command('approve')
    .description('allow what a card or an inbox item asks')
    .argument('<id>')
    .addOption(
      new Option('--for <scope>', 'how long to remember it')
        .choices(approvalScopeSchema.options)
        .default('once'),
    )
    .option('--rule <pattern...>', "what to remember, in place of the card's proposal")
    .option('--tree <folder...>', 'a containing folder to open in place of a granted path')
    .addOption(jsonOption())
    .action(async (id: string, options: ApproveOptions) => {
      const answer = { id, scope: options.for, patterns: options.rule };
      await asOperator(async (link) => {
        const cards = options.tree ? await link.call('approvals.list', {}) : [];
        const card = cards.find((open) => open.id === id);
        await link.call('approvals.approve', {
          ...answer,
          trees: card && treesFor(card, options.tree ?? []),
        });
      });
      report(options, { id, verdict: 'allow', scope: options.for }, () => `Allowed ${id}.`);
    });
  program
    .command('deny')
    .description('refuse what a card or an inbox item asks')
    .argument('<id>')
    .option('--note <text>', 'words for the agent')
    .addOption(jsonOption())
    .action(async (id: string, options: JsonOption & { note?: string }) => {
      await asOperator((link) => link.call('approvals.deny', { id, note: options.note }));
      report(options, { id, verdict: 'deny' }, () => `Denied ${id}.`);
    });
}
