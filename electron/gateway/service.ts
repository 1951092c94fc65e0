import { type OperatorLink, operatorApi } from '@shared/api/operator-api';
import { productVersion } from '../supervisor/base/runtime/installation';
import { log } from '../supervisor/base/runtime/log';
import { OperatorFace } from '../supervisor/faces/operator-face';
import { Supervisor, type SupervisorOptions } from '../supervisor/supervisor';
import { serveAgent } from './agent-server';
import { operatorHandlers } from './handlers';
import { deliverQueuedMessages } from './message-queue';
import { localLink, serveOperator } from './operator-server';
import { setOperatorQuit } from './quit-marker';
import { dispatcher } from './rpc/api';
import { type Listener, listen } from './rpc/sockets';

export interface ServiceOptions extends SupervisorOptions {
  hasWindow: boolean;
}

/** A supervisor with its two sockets open. */
export interface Service {
  readonly supervisor: Supervisor;
  link(): OperatorLink;
  /** After a `quit`, agents start no new supervisor until the operator does. */
  stop(reason: 'quit' | 'signal'): Promise<void>;
}

/** Rejects with the code `already_running` where another process owns the state folder. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { places, hasWindow } = options;
  const supervisor = await Supervisor.start(options);
  const { bus, alerts } = supervisor.services;
  const dispatch = dispatcher(
    operatorApi,
    operatorHandlers(new OperatorFace(supervisor), hasWindow),
  );
  const listeners: Listener[] = [];
  const links = new Set<OperatorLink>();

  const shutDown = async (reason: 'quit' | 'signal'): Promise<void> => {
    log.info(`The supervisor stops (${reason}).`);
    if (reason === 'quit') setOperatorQuit(places, true);
    supervisor.tasks.stopScheduling();
    // First, so that waiting agents hear how their commands ended before the sockets close.
    await supervisor.executions.shutDown();
    await new Promise((resolve) => setImmediate(resolve));
    for (const link of links) link.close();
    await Promise.all(listeners.map((listener) => listener.close()));
    await supervisor.stop();
  };

  try {
    setOperatorQuit(places, false);
    listeners.push(await listen(places.agentSocket, (channel) => serveAgent(channel, supervisor)));
    listeners.push(
      await listen(places.operatorSocket, (channel) => serveOperator(channel, dispatch, bus)),
    );
    // After the socket is open, so that no sender can find it shut and queue behind this.
    await deliverQueuedMessages(places, alerts, (message) =>
      dispatch('sessions.send', message, new AbortController().signal),
    );
    supervisor.tasks.startScheduling();
  } catch (error) {
    await shutDown('signal');
    throw error;
  }

  log.info(`Watchdeck ${productVersion()} supervises as process ${process.pid}.`);
  let stopped: Promise<void> | undefined;
  return {
    supervisor,
    link(): OperatorLink {
      const link = localLink(dispatch, bus);
      links.add(link);
      link.onClose(() => links.delete(link));
      return link;
    },
    stop(reason): Promise<void> {
      stopped ??= shutDown(reason);
      return stopped;
    },
  };
}
