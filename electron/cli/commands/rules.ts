import { resolve } from 'node:path';
import {
  describeGrants,
  describeSource,
  type Explanation,
  patternsOf,
  type Rule,
  type RuleAction,
  ruleActionSchema,
} from '@shared/rule';
import { Argument, type Command, Option } from 'commander';
import { quote } from '../../supervisor/base/shell-syntax/script';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, printable, report, table, timeCell } from '../report';

interface PlaceOptions extends JsonOption {
  session?: string;
  workspace?: string;
}

const VERDICT_WORDS = { allow: 'It would run', ask: 'It would ask', deny: 'It would be denied' };

function withPlace(command: Command, what: string): Command {
  return command
    .addOption(new Option('--session <id>', `${what} this session`).conflicts('workspace'))
    .option('--workspace <folder>', `${what} this workspace and its worktrees`)
    .addOption(jsonOption());
}

function placeOf({ session, workspace }: PlaceOptions): {
  session_id?: string;
  workspace?: string;
} {
  return {
    session_id: session,
    workspace: workspace === undefined ? undefined : resolve(workspace),
  };
}

/** One argument is the text itself. Several are words that the user's shell has unquoted. */
function textOf(words: string[]): string {
  return words.length === 1 ? words.join('') : words.map(quote).join(' ');
}

function scopeOf(rule: Rule): string {
  return rule.session_id ? `session ${rule.session_id}` : (rule.workspace ?? 'everywhere');
}

function ruleTable(rules: Rule[]): string {
  const listing = table(
    rules,
    {
      ID: (rule) => rule.id,
      ACTION: (rule) => rule.action,
      PATTERN: (rule) => (rule.action === 'grant' && rule.name) || patternsOf(rule).join(', '),
      SCOPE: scopeOf,
      SOURCE: (rule) => describeSource(rule),
      'LAST USED': (rule) => (rule.last_used_at ? timeCell(rule.last_used_at) : 'never'),
    },
    'There are no rules.',
  );
  const grants = rules.flatMap((rule) =>
    rule.action === 'grant'
      ? printable(`${rule.id} may ${describeGrants(rule.grants).join('; ')}`)
      : [],
  );
  return [listing, grants.join('\n')].join('\n\n').trimEnd();
}

function describeExplanation({ verdict, reason, confined, grants, commands }: Explanation): string {
  const boundary = confined ? ', confined' : ', with no sandbox';
  const lines = [
    printable(`${VERDICT_WORDS[verdict]}${verdict === 'deny' ? '' : boundary}. ${reason}`),
    ...describeGrants(grants).map((grant) => printable(`It would ${grant}.`)),
  ];
  const parts = table(
    commands,
    {
      COMMAND: (part) => part.command,
      'READ-ONLY': (part) => (part.read_only ? 'yes' : 'not proven'),
      RULE: ({ rule }) => (rule ? `${rule.action} ${rule.pattern} (${rule.id})` : 'none'),
    },
    '',
  );
  return [lines.join('\n'), parts].join('\n\n').trimEnd();
}

async function add(action: RuleAction, pattern: string, options: PlaceOptions): Promise<void> {
  const input = { action, pattern, ...placeOf(options) };
  const rule = await asOperator((link) => link.call('rules.add', input));
  report(options, rule, () => ruleTable([rule]));
}

async function list(options: PlaceOptions): Promise<void> {
  report(options, await asOperator((link) => link.call('rules.list', placeOf(options))), ruleTable);
}

async function remove(id: string, options: JsonOption): Promise<void> {
  await asOperator((link) => link.call('rules.remove', { id }));
  report(options, { id, removed: true }, () => `Removed ${id}.`);
}

async function explain(words: string[], options: PlaceOptions): Promise<void> {
  const place = placeOf(options.session ? options : { workspace: options.workspace ?? '.' });
  const input = { command: textOf(words), ...place };
  report(
    options,
    await asOperator((link) => link.call('rules.explain', input)),
    describeExplanation,
  );
}

export function registerRules(program: Command): void {
  const rules = program.command('rules').description('add, list, remove and try out rules');
  withPlace(
    rules.command('add').description('add a rule; by default it holds everywhere'),
    'only for',
  )
    .addArgument(new Argument('<action>').choices(ruleActionSchema.options))
    .argument('<pattern>', "quoted words, where a last * stands for any more: 'git push *'")
    .showHelpAfterError("Give the pattern as one quoted word: watchdeck rules add ask 'git push *'")
    .action(add);
  withPlace(
    rules.command('list').description('list the rules and profiles'),
    'those in force in',
  ).action(list);
  rules
    .command('remove')
    .description('revoke a rule or a profile, also from the file that holds it')
    .argument('<id>')
    .addOption(jsonOption())
    .action(remove);
  withPlace(
    rules
      .command('explain')
      .description('say what would happen to a command, by default in this folder'),
    'judge it in',
  )
    .argument('<command...>', 'quoted, or after --')
    .action(explain);
}
