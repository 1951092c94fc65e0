import type { Readable, Writable } from 'node:stream';
import { type EventBatch, eventBatchSchema } from '@shared/api/events';
import {
  type MethodName,
  type OperatorLink,
  type OutputOf,
  operatorApi,
} from '@shared/api/operator-api';
import { WatchdeckError } from '@shared/errors';
import { describeIssue } from '@shared/validation';
import { Emitter } from '../supervisor/base/runtime/emitter';
import type { Places } from '../supervisor/base/runtime/places';
import { Channel } from './rpc/channel';
import { checkProtocol, MAX_ANSWER_BYTES, NOTIFICATIONS } from './rpc/protocol';
import { connectSocket } from './rpc/sockets';

async function call<Name extends MethodName>(
  channel: Channel,
  name: Name,
  input: object,
): Promise<OutputOf<Name>> {
  const answer = operatorApi[name].output.safeParse(await channel.request(name, input));
  if (answer.success) return answer.data as OutputOf<Name>;
  const [cause] = answer.error.issues.map(describeIssue);
  const message = `The supervisor's answer to ${name} is invalid (${cause}). Check that both ends run the same version of Watchdeck.`;
  throw new WatchdeckError('invalid_answer', message);
}

/** Speaks to a supervisor over any pair of streams. Nothing that it sends is trusted. */
export async function operatorLinkOver(input: Readable, output: Writable): Promise<OperatorLink> {
  const channel = new Channel(input, output, MAX_ANSWER_BYTES);
  const batches = new Emitter<EventBatch>();
  channel.onNotification(NOTIFICATIONS.events, (payload) => {
    const batch = eventBatchSchema.safeParse(payload);
    if (batch.success) batches.emit(batch.data);
    else channel.close();
  });
  try {
    const hello = (await channel.request('system.hello', {})) as { protocol?: unknown } | null;
    checkProtocol(hello?.protocol);
  } catch (error) {
    channel.close();
    throw error;
  }
  return {
    call: <Name extends MethodName>(name: Name, input: object): Promise<OutputOf<Name>> =>
      call(channel, name, input),
    onEvents(listener): () => void {
      void channel.notify(NOTIFICATIONS.subscribe, {});
      return batches.on(listener);
    },
    onClose: (listener): (() => void) => channel.closed.on(listener),
    onBytes: (listener): void => void input.on('data', listener),
    close: (): void => channel.close(),
  };
}

export async function connectOperator(places: Places): Promise<OperatorLink> {
  const socket = await connectSocket(places.operatorSocket);
  return operatorLinkOver(socket, socket);
}
