import type { MethodName, OperatorLink, OutputOf } from '@shared/api/operator-api';
import { MIB } from '@shared/limits';
import { Emitter } from '../supervisor/base/runtime/emitter';
import type { EventBus } from '../supervisor/base/runtime/event-bus';
import { feedEvents } from './event-feed';
import type { Dispatch } from './rpc/api';
import { type Channel, disconnected } from './rpc/channel';
import { NOTIFICATIONS } from './rpc/protocol';

/** A reader this far behind is dropped, and catches up from a snapshot when it reconnects. */
const MAX_BACKLOG_BYTES = 64 * MIB;

export function serveOperator(channel: Channel, dispatch: Dispatch, bus: EventBus): void {
  let stopFeed: (() => void) | undefined;
  channel.serve(dispatch);
  channel.onNotification(NOTIFICATIONS.subscribe, () => {
    stopFeed ??= feedEvents(bus, (batch) => {
      if (channel.backlogBytes > MAX_BACKLOG_BYTES) channel.close();
      else void channel.notify(NOTIFICATIONS.events, batch);
    });
  });
  channel.closed.on(() => stopFeed?.());
}

/** The link of a window that shares the supervisor's process. */
export function localLink(dispatch: Dispatch, bus: EventBus): OperatorLink {
  let isClosed = false;
  const calls = new Set<AbortController>();
  const closed = new Emitter();
  return {
    async call<Name extends MethodName>(name: Name, input: unknown): Promise<OutputOf<Name>> {
      if (isClosed) throw disconnected();
      const call = new AbortController();
      calls.add(call);
      try {
        return (await dispatch(name, input, call.signal)) as OutputOf<Name>;
      } finally {
        calls.delete(call);
      }
    },
    onEvents(listener): () => void {
      const stopFeed = feedEvents(bus, listener);
      closed.on(stopFeed);
      return stopFeed;
    },
    onClose: (listener): (() => void) => closed.on(listener),
    close(): void {
      if (isClosed) return;
      isClosed = true;
      for (const call of calls) call.abort();
      closed.emit();
    },
  };
}
