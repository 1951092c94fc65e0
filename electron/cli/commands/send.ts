import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { sessionsApi } from '@shared/api/sessions';
import { toFailure } from '@shared/errors';
import { validate } from '@shared/validation';
import type { Command } from 'commander';
import { type KeyedMessage, queueMessage } from '../../gateway/message-queue';
import { connectOperator } from '../../gateway/operator-client';
import { type Places, resolvePlaces } from '../../supervisor/base/runtime/places';
import { type JsonOption, jsonOption, printable, report } from '../report';

interface SendOptions extends JsonOption {
  owner?: string;
  key?: string;
}

type Status = 'sent' | 'duplicate' | 'queued';

/** Undefined where no supervisor runs, or where it went away before it answered. */
async function tryToSend(places: Places, message: KeyedMessage): Promise<Status | undefined> {
  try {
    const link = await connectOperator(places);
    const { status } = await link.call('sessions.send', message).finally(() => link.close());
    return status;
  } catch (error) {
    if (['not_running', 'disconnected'].includes(toFailure(error).code)) return undefined;
    throw error;
  }
}

/** Starts no supervisor: a host scheduler calls this, and must not undo the operator's Quit. */
async function sendOrQueue(places: Places, message: KeyedMessage): Promise<Status> {
  const status = await tryToSend(places, message);
  if (status !== undefined) return status;
  const queuedFile = queueMessage(places, message);
  // One that started just now may have looked at the queue already.
  if ((await tryToSend(places, message)) === undefined) return 'queued';
  rmSync(queuedFile, { force: true });
  return 'sent';
}

async function send(session_id: string, text: string, options: SendOptions): Promise<void> {
  const message = { session_id, text, owner: options.owner, key: options.key ?? randomUUID() };
  validate(sessionsApi['sessions.send'].input, message, 'the message');
  const status = await sendOrQueue(resolvePlaces(), message);
  const words: Record<Status, string> = {
    sent: `Sent to session ${session_id}.`,
    duplicate: `Not sent again: session ${session_id} has had the key ${message.key}.`,
    queued: `Queued for session ${session_id}. It is delivered when Watchdeck next starts.`,
  };
  report(options, { session_id, status }, () => printable(words[status]));
}

export function registerSend(program: Command): void {
  program
    .command('send')
    .description(
      "drop a message in an agent's mailbox, and wake it; queues while Watchdeck is down",
    )
    .argument('<session>')
    .argument('<text>')
    .option('--owner <path>', 'a sub-agent, such as /root/tests')
    .option('--key <key>', 'send nothing where the session has had this key before')
    .addOption(jsonOption())
    .action(send);
}
