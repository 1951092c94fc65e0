import type { OperatorLink } from '@shared/api/operator-api';
import { CLIENTS } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import {
  type SettingsReader,
  unansweredChanges,
} from '../../supervisor/features/protected-changes/unanswered';
import { isConfirmed } from '../confirm';
import { printable } from '../report';

/**
 * Names the unanswered changes of a client's settings, and asks whether to start it with them.
 * Gives their ids if the operator says yes, which takes a terminal, and otherwise throws.
 */
export async function confirmChangedSettings(
  link: OperatorLink,
  reader: SettingsReader,
): Promise<string[]> {
  const changes = unansweredChanges(await link.call('inbox.list', {}), reader);
  if (changes.length === 0) return [];
  const { title } = CLIENTS[reader.client];
  console.error(`watchdeck: ${title}'s settings have changes that you have not answered.`);
  for (const { id, text } of changes) console.error(`  ${id}  ${printable(text)}`);
  if (await isConfirmed(`Start ${title} with them?`)) return changes.map(({ id }) => id);
  throw new WatchdeckError(
    'unanswered_change',
    `${title} was not started. "watchdeck inbox" shows each diff. "watchdeck approve ID" keeps a change, and "watchdeck deny ID" sets it aside.`,
  );
}
