import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { InputOf } from '@shared/api/operator-api';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Alerts } from '../supervisor/base/runtime/alerts';
import type { Places } from '../supervisor/base/runtime/places';
import { preparePlaces } from '../supervisor/base/runtime/private-folders';

const MAX_QUEUED_MESSAGES = 1000;

/** Its key makes it safe to deliver again, where it is unknown whether it arrived. */
export type KeyedMessage = InputOf<'sessions.send'> & { key: string };

function queueFolder(places: Places): string {
  return join(places.state, 'queued-messages');
}

function queuedFiles(places: Places): string[] {
  const folder = queueFolder(places);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
}

/** Keeps a message for the next supervisor, and gives its file. A key is kept once. */
export function queueMessage(places: Places, message: KeyedMessage): string {
  const identity = JSON.stringify([message.session_id, message.key]);
  const digest = createHash('sha256').update(identity).digest('hex');
  const path = join(queueFolder(places), `${digest}.json`);
  if (existsSync(path)) return path;
  if (queuedFiles(places).length >= MAX_QUEUED_MESSAGES) {
    const text = `${MAX_QUEUED_MESSAGES} messages are waiting for Watchdeck to start, which is the limit. Start it, and send this again.`;
    throw new WatchdeckError('queue_full', text);
  }
  preparePlaces(places);
  mkdirSync(queueFolder(places), { recursive: true });
  const partial = `${path}.${process.pid}`;
  writeFileSync(partial, JSON.stringify(message), { mode: 0o600, flush: true });
  renameSync(partial, path);
  return path;
}

/** Oldest first. A message that is refused is set aside, and the operator is told. */
export async function deliverQueuedMessages(
  places: Places,
  alerts: Alerts,
  send: (message: unknown) => Promise<unknown>,
): Promise<void> {
  const files = queuedFiles(places)
    .map((path) => ({ path, at: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((one, other) => one.at - other.at);
  for (const { path } of files) {
    try {
      await send(JSON.parse(readFileSync(path, 'utf8')));
      rmSync(path, { force: true });
    } catch (error) {
      // Its sender saw this supervisor start, and delivered it.
      if (!existsSync(path)) continue;
      // Any other fault, such as a full disk, may be gone by the next start.
      const isRefused = error instanceof WatchdeckError || error instanceof SyntaxError;
      if (isRefused) renameSync(path, `${path}.undelivered`);
      const cause = messageOf(error);
      const text = `A queued message was not delivered, and is kept in ${queueFolder(places)}. ${cause}`;
      alerts.raise({ id: `queued-message:${cause}`, severity: 'warning', text, in_inbox: true });
    }
  }
}
