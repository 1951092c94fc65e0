import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HistoryFilter } from '@shared/api/history';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@shared/display/quantities';
import { type Ending, endingSchema, type Outcome, outcomeSchema } from '@shared/execution';
import { type Command, InvalidArgumentError, Option } from 'commander';

const UNIT_MS: Record<string, number> = {
  s: SECOND_MS,
  m: MINUTE_MS,
  h: HOUR_MS,
  d: DAY_MS,
  w: 7 * DAY_MS,
};
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const ENFORCEMENTS = { confined: 'full', partial: 'partial', unconfined: 'none' } as const;

export interface ScopeOptions {
  session?: string;
  workspace?: string;
}

export interface FilterOptions extends ScopeOptions {
  outcome?: Outcome;
  ending?: Ending;
  boundary?: keyof typeof ENFORCEMENTS;
  since?: number;
  until?: number;
  search?: string;
  turns?: boolean;
}

/** When the latest day of this name began. */
function startOfNamedDay(name: string): number | undefined {
  const now = new Date();
  const weekdaysBack = WEEKDAYS.map((_, days) => WEEKDAYS.at(now.getDay() - days));
  const daysAgo = Math.max(['today', 'yesterday'].indexOf(name), weekdaysBack.indexOf(name));
  if (daysAgo === -1) return undefined;
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
}

/** An age such as `90m`, a day's name, or a local date with an optional time, as Unix milliseconds. */
export function parseMoment(text: string): number {
  const named = startOfNamedDay(text.toLowerCase());
  if (named !== undefined) return named;
  const [, amount, unit = ''] = /^(\d{1,6})([smhdw])$/.exec(text === '0' ? '0s' : text) ?? [];
  if (amount !== undefined) return Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0);
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(text) ?? [];
  const at = Date.parse(`${day}T${time.replace(/^\d:/, '0$&')}`);
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(at) && new Date(`${day}T00:00Z`).toISOString().startsWith(`${day}`)) return at;
  throw new InvalidArgumentError(
    'Give an age such as 90m, 12h or 7d, a day such as yesterday or tuesday, or a time such as 2030-03-09 or "2030-03-09 14:30".',
  );
}

/** Sessions keep the real path. A workspace that is gone still has its history. */
function workspacePath(text: string): string {
  return existsSync(text) ? realpathSync(text) : resolve(text);
}

export function withScopeOptions(command: Command): Command {
  return command
    .option('--session <id>', 'only this session')
    .option('--workspace <folder>', 'only sessions in this folder', workspacePath);
}

export function withFilterOptions(command: Command): Command {
  const choice = (name: string, choices: readonly string[]): Option =>
    new Option(`--${name} <${name}>`, `only this ${name}`).choices(choices);
  return withScopeOptions(command)
    .addOption(choice('outcome', outcomeSchema.options))
    .addOption(choice('ending', endingSchema.options))
    .addOption(choice('boundary', Object.keys(ENFORCEMENTS)))
    .option('--since <time>', 'from this age or time, such as 2d or 2030-03-09', parseMoment)
    .option('--until <time>', 'before this age or time', parseMoment)
    .addOption(
      new Option(
        '--turns',
        "prompts, closing words and clients' file tools, in place of executions",
      ).conflicts(['outcome', 'ending', 'boundary', 'grep']),
    )
    .option('--search <text>', 'only commands with words that begin with these');
}

export function filterOf(options: FilterOptions): HistoryFilter {
  const { session, workspace, outcome, ending, boundary, since, until, search } = options;
  const enforcement = boundary && ENFORCEMENTS[boundary];
  return { session_id: session, workspace, outcome, ending, enforcement, since, until, search };
}
