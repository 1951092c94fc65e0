import type { OperatorLink } from '@shared/api/operator-api';
import type { CleanupReport } from '@shared/api/storage';
import { describeCleanup, removesNothing } from '@shared/display/cleanup';
import { formatBytes } from '@shared/display/quantities';
import { type Command, Option } from 'commander';
import { isConfirmed } from '../confirm';
import { asOperator } from '../connections';
import { parseMoment, type ScopeOptions, withScopeOptions } from '../history-options';
import { type JsonOption, jsonOption, report, table, timeCell } from '../report';
import { cleanUpCaches } from './cleanup-caches';

const DEFAULT_AGE = '30d';

type Share = CleanupReport['sessions'][number];

interface CleanupOptions extends ScopeOptions, JsonOption {
  olderThan?: number;
  caches?: boolean;
  yes?: boolean;
}

function describePlan(plan: CleanupReport, finishedBefore: number): string {
  const moment = timeCell(finishedBefore);
  if (removesNothing(plan)) {
    return `Nothing that finished before ${moment} has output to remove. --older-than 0 takes in all that has finished.`;
  }
  const columns = {
    SESSION: (share: Share) => share.session_id,
    NAME: (share: Share) => share.name,
    EXECUTIONS: (share: Share) => String(share.executions),
    SIZE: (share: Share) => formatBytes(share.bytes),
  };
  return `Dry run: this would remove ${describeCleanup(plan)} that finished before ${moment}. Their records stay.\n\n${table(plan.sessions, columns, '')}\n`;
}

async function cleanUp(link: OperatorLink, options: CleanupOptions): Promise<void> {
  if (options.caches) {
    const selection = { workspace: options.workspace, used_before: options.olderThan };
    return cleanUpCaches(link, selection, options);
  }
  const { session: session_id, workspace, olderThan = parseMoment(DEFAULT_AGE), yes } = options;
  const selection = { session_id, workspace, finished_before: olderThan };
  const run = (dry_run: boolean): Promise<CleanupReport> =>
    link.call('storage.cleanup', { ...selection, dry_run });
  if (options.json) return report(options, await run(!yes), describeCleanup);

  const usage = await link.call('storage.usage', {});
  console.log(
    `Retained output takes ${formatBytes(usage.output_bytes)} of its quota of ${formatBytes(usage.quota_bytes)}, and the disk has ${formatBytes(usage.free_bytes)} free.`,
  );
  const plan = await run(true);
  console.log(describePlan(plan, olderThan));
  if (removesNothing(plan)) return;
  if (yes || (await isConfirmed('Remove it for good?')))
    console.log(`Removed ${describeCleanup(await run(false))}.`);
  else console.log('Nothing was removed. Add --yes to remove it.');
}

export function registerCleanup(program: Command): void {
  withScopeOptions(program.command('cleanup'))
    .description('free space by removing old output or package caches, after a dry run')
    .option('--older-than <time>', `an age or a time (default: ${DEFAULT_AGE})`, parseMoment)
    .addOption(
      new Option(
        '--caches',
        "remove repositories' package caches, of any age by default",
      ).conflicts('session'),
    )
    .option('--yes', 'remove it without asking')
    .addOption(jsonOption())
    .action((options: CleanupOptions) => asOperator((link) => cleanUp(link, options)));
}
