import type { OperatorLink } from '@shared/api/operator-api';
import type { CacheCleanupReport, CacheSelection } from '@shared/api/storage';
import { formatBytes } from '@shared/display/quantities';
import { isConfirmed } from '../confirm';
import { type JsonOption, report, table, timeCell } from '../report';

type Entry = CacheCleanupReport['caches'][number];

function stateOf({ in_use, owner, owner_exists }: Entry): string {
  if (in_use) return 'in use, and kept';
  if (owner === undefined) return 'of an older version';
  return owner_exists ? 'idle' : 'its folder is gone';
}

function describeAmount({ caches, bytes }: CacheCleanupReport): string {
  const count = caches.filter((entry) => !entry.in_use).length;
  return `${formatBytes(bytes)} in the caches of ${count} ${count === 1 ? 'repository' : 'repositories'}`;
}

function describePlan(plan: CacheCleanupReport): string {
  if (plan.caches.length === 0) return 'There are no such caches to remove.';
  const columns = {
    REPOSITORY: (entry: Entry) => entry.owner ?? `unknown (${entry.id})`,
    SIZE: (entry: Entry) => formatBytes(entry.bytes),
    USED: (entry: Entry) => timeCell(entry.used_at),
    STATE: stateOf,
  };
  return `Dry run: this would remove ${describeAmount(plan)}. Your own caches stay as they are.\n\n${table(plan.caches, columns, '')}\n`;
}

export async function cleanUpCaches(
  link: OperatorLink,
  selection: CacheSelection,
  options: JsonOption & { yes?: boolean },
): Promise<void> {
  const run = (dry_run: boolean, ids?: string[]): Promise<CacheCleanupReport> =>
    link.call('storage.cleanup_caches', { ...selection, ids, dry_run });
  if (options.json) return report(options, await run(!options.yes), describeAmount);

  const plan = await run(true);
  console.log(describePlan(plan));
  const ids = plan.caches.filter((entry) => !entry.in_use).map(({ id }) => id);
  if (ids.length === 0) return;
  if (options.yes || (await isConfirmed('Remove it for good?'))) {
    console.log(`Removed ${describeAmount(await run(false, ids))}.`);
  } else {
    console.log('Nothing was removed. Add --yes to remove it.');
  }
}
