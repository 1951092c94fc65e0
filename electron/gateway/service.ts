import { type OperatorLink, operatorApi } from '@shared/api/operator-api';
import { treatArchivesAsFiles } from '../supervisor/base/runtime/archives';
import { productVersion } from '../supervisor/base/runtime/installation';
import { log } from '../supervisor/base/runtime/log';
import { ConnectionFace } from '../supervisor/faces/connection-face';
import { OperatorFace } from '../supervisor/faces/operator-face';
import { Supervisor, type SupervisorOptions } from '../supervisor/supervisor';
import { serveAgent } from './agent-server';
import { operatorHandlers } from './handlers';
import { deliverQueuedMessages } from './message-queue';
import { localLink, serveOperator } from './operator-server';
import { setOperatorQuit } from './quit-marker';
import { dispatcher } from './rpc/api';
import type { Channel } from './rpc/channel';
import { type Listener, listen } from './rpc/listener';
import { callRunningSupervisor, StateRestorer } from './state-restorer';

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
  treatArchivesAsFiles();
  await callRunningSupervisor(places);
  const supervisor = await Supervisor.start(options);
  const { bus, alerts } = supervisor.services;
  const dispatch = dispatcher(
    operatorApi,
    operatorHandlers(new OperatorFace(supervisor), hasWindow),
  );
  const agentSide = new ConnectionFace(supervisor);
  const links = new Set<OperatorLink>();
  const listeners: Listener[] = [];
  const serve = async (path: string, onChannel: (channel: Channel) => void): Promise<void> => {
    const listener = await listen(path, onChannel);
    listeners.push(listener);
    supervisor.connections.add(() => listener.close());
  };

  try {
    setOperatorQuit(places, false);
    await serve(places.agentSocket, (channel) => serveAgent(channel, agentSide));
    await serve(places.operatorSocket, (channel) => serveOperator(channel, dispatch, bus));
    const restorer = new StateRestorer(supervisor, listeners);
    supervisor.connections.add(() => {
      restorer.dispose();
      for (const link of links) link.close();
    });
    // After the socket is open, so that no sender can find it shut and queue behind this.
    await deliverQueuedMessages(places, alerts, (message) =>
      dispatch('sessions.send', message, new AbortController().signal),
    );
    supervisor.tasks.startScheduling();
  } catch (error) {
    await supervisor.stop();
    throw error;
  }

  log.info(`Watchdeck ${productVersion()} supervises as process ${process.pid}.`);
  return {
    supervisor,
    link(): OperatorLink {
      const link = localLink(dispatch, bus);
      links.add(link);
      link.onClose(() => links.delete(link));
      return link;
    },
    stop(reason): Promise<void> {
      log.info(`The supervisor stops (${reason}).`);
      if (reason === 'quit') setOperatorQuit(places, true);
      return supervisor.stop();
    },
  };
}
