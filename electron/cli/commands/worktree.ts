import { resolve } from 'node:path';
import type { Worktree, WorktreeWork } from '@shared/api/hosting';
import { holdsWork } from '@shared/api/hosting';
import type { Command } from 'commander';
import { isConfirmed } from '../confirm';
import { asOperator } from '../connections';
import type { JsonOption } from '../report';
import { jsonOption, printable, report, table } from '../report';

function describeWork({ uncommitted, untracked, unpushed, not_kept }: WorktreeWork): string {
  const lists = {
    'Not committed': uncommitted,
    'Not tracked': untracked,
    'Not pushed (the branch stays)': unpushed,
    'Lost for good, as no checkpoint holds it': not_kept,
  };
  return Object.entries(lists)
    .filter(([, entries]) => entries.length > 0)
    .flatMap(([title, entries]) => [
      `${title}:`,
      ...entries.map((entry) => `  ${printable(entry)}`),
    ])
    .join('\n');
}

async function remove(given: string, options: JsonOption & { yes?: boolean }): Promise<void> {
  await asOperator(async (link) => {
    const named = (await link.call('worktrees.list', {})).filter(
      ({ branch, session_id }) => given === branch || given === session_id,
    );
    const path = (named.length === 1 && named[0]?.path) || resolve(given);
    const work = await link.call('worktrees.inspect', { path });
    if (holdsWork(work) && !options.json) console.log(describeWork(work));
    const removed =
      !holdsWork(work) ||
      options.yes === true ||
      (!options.json && (await isConfirmed(`Remove ${printable(path)}?`)));
    if (!removed) {
      process.exitCode = 1;
      report(options, { path, removed, ...work }, () => 'Nothing was removed. With --yes it is.');
      return;
    }
    const { undo_id } = await link.call('worktrees.remove', { path, digest: work.digest });
    const wayBack = undo_id ? ` "watchdeck undo ${undo_id}" brings its files back.` : '';
    report(
      options,
      { path, removed, undo_id, ...work },
      () => `Removed ${printable(path)}.${wayBack}`,
    );
  });
}

export function registerWorktree(program: Command): void {
  const worktree = program
    .command('worktree')
    .description('list and remove the worktrees that Watchdeck made');

  worktree
    .command('list')
    .description('list them, oldest first')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      const worktrees = await asOperator((link) => link.call('worktrees.list', {}));
      const columns: Record<string, (row: Worktree) => string> = {
        BRANCH: ({ branch }) => branch,
        SESSION: ({ session_id }) => session_id,
        PATH: ({ path }) => path,
      };
      report(options, worktrees, () =>
        table(worktrees, columns, 'Watchdeck has made no worktree.'),
      );
    });

  worktree
    .command('remove')
    .description('show the work that one holds, ask, and remove it')
    .argument('<worktree>', 'its path, its branch or its session')
    .option('--yes', 'remove it even if it holds work')
    .addOption(jsonOption())
    .action(remove);
}
