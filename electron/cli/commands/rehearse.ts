import { formatBytes, formatDuration } from '@shared/display/quantities';
import {
  changesWorthListing,
  describeChangeCounts,
  describeRehearsalEnding,
  REHEARSAL_CAVEAT,
  type Rehearsal,
} from '@shared/rehearsal';
import type { Command } from 'commander';
import { asOperator } from '../connections';
import { describeChange, quoted } from '../file-changes';
import { type JsonOption, jsonOption, printable, report } from '../report';

function describeRehearsal(rehearsal: Rehearsal): string {
  const { git = [], hosts, output, omitted_bytes, limits, wall_ms } = rehearsal;
  const omission = omitted_bytes > 0 ? `, less its first ${formatBytes(omitted_bytes)}` : '';
  return [
    `Rehearsed in ${formatDuration(wall_ms)}: ${describeRehearsalEnding(rehearsal)}. Nothing real changed.`,
    ...limits.map(printable),
    `Files: ${describeChangeCounts(rehearsal)}`,
    ...git.map(printable),
    ...changesWorthListing(rehearsal).flatMap(describeChange),
    `Hosts tried: ${printable(hosts.join(', ')) || 'none'}`,
    ...(output === '' ? ['Output: none'] : [`Output${omission}:`, ...quoted(output)]),
    REHEARSAL_CAVEAT,
  ].join('\n');
}

export function registerRehearse(program: Command): void {
  program
    .command('rehearse')
    .description("show what a card's command would do, and change nothing")
    .argument('<card>')
    .addOption(jsonOption())
    .action(async (id: string, options: JsonOption) => {
      const rehearsal = await asOperator((link) => link.call('rehearsals.run', { id }));
      report(options, { ...rehearsal, caveat: REHEARSAL_CAVEAT }, describeRehearsal);
    });
}
