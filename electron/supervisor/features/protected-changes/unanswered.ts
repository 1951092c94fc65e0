import type { ClientName } from '@shared/clients';
import { CLIENTS } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import type { InboxEntry } from '@shared/inbox';
import { entryAt, isWithin, realPathOf } from '../../engine/sandbox/real-path';

/** A client that is about to start. */
export interface SettingsReader {
  client: ClientName;
  workspace: string;
  /** The ids of the changes with which the operator has agreed to start it. */
  accepted?: string[];
}

/** The open changes of a client's settings that it would start with. */
export function unansweredChanges(
  entries: InboxEntry[],
  { client, workspace, accepted = [] }: SettingsReader,
): InboxEntry[] {
  const real = realPathOf(workspace);
  return entries.filter((entry) => {
    if (entry.kind !== 'protected_change' || entry.set_aside !== undefined) return false;
    if (entry.settings_of?.client !== client || accepted.includes(entry.id)) return false;
    // A client also reads settings from the folders above its own, and from those that it works in.
    const { folder } = entry.settings_of;
    return entryAt(entry.path) !== undefined && (isWithin(real, folder) || isWithin(folder, real));
  });
}

/** For a start at which nobody can be asked. */
export function refuseUnansweredChanges(entries: InboxEntry[], reader: SettingsReader): void {
  const changes = unansweredChanges(entries, reader);
  if (changes.length === 0) return;
  throw new WatchdeckError(
    'unanswered_change',
    `${CLIENTS[reader.client].title} was not started. Answer these changes of its settings in the inbox first. ${changes.map(({ text }) => text).join(' ')}`,
  );
}
