import type { OperatorLink } from '@shared/api/operator-api';
import { CLIENTS, type ClientName } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import type { InboxEntry } from '@shared/inbox';
import { entryAt, isWithin, realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { isConfirmed } from '../confirm';
import { printable } from '../report';

/** A client also reads settings from the folders above its own, and from those that it works in. */
function wouldApply(entry: InboxEntry, client: ClientName, workspace: string): boolean {
  if (entry.kind !== 'protected_change' || entry.set_aside !== undefined) return false;
  if (entry.settings_of?.client !== client || !entryAt(entry.path)) return false;
  const { folder } = entry.settings_of;
  return isWithin(workspace, folder) || isWithin(folder, workspace);
}

/**
 * Names the unanswered changes of a client's settings, and asks whether to start it with them.
 * Throws unless the operator says yes, which takes a terminal.
 */
export async function confirmChangedSettings(
  link: OperatorLink,
  client: ClientName,
  workspace: string,
): Promise<void> {
  const real = realPathOf(workspace);
  const entries = await link.call('inbox.list', {});
  const changes = entries.filter((entry) => wouldApply(entry, client, real));
  if (changes.length === 0) return;
  const { title } = CLIENTS[client];
  console.error(`watchdeck: ${title}'s settings have changes that you have not answered.`);
  for (const { id, text } of changes) console.error(`  ${id}  ${printable(text)}`);
  if (await isConfirmed(`Start ${title} with them?`)) return;
  throw new WatchdeckError(
    'unanswered_change',
    `${title} was not started. "watchdeck inbox" shows each diff. "watchdeck approve ID" keeps a change, and "watchdeck deny ID" sets it aside.`,
  );
}
