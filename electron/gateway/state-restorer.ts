import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { dirname } from 'node:path';
import { messageOf } from '@shared/errors';
import { makeLogFolder } from '../supervisor/base/runtime/log';
import type { Places } from '../supervisor/base/runtime/places';
import { preparePlaces } from '../supervisor/base/runtime/private-folders';
import type { Supervisor } from '../supervisor/supervisor';
import type { Listener } from './rpc/listener';

const CHECK_INTERVAL_MS = 2000;
const ANSWER_TIMEOUT_MS = 3000;
const ALERT_ID = 'state-deleted';

/** An abstract socket has no file, so it outlasts the state folder. Only Linux has them. */
function callAddress({ state }: Places): string {
  return `\0watchdeck-${createHash('sha256').update(state).digest('hex').slice(0, 32)}`;
}

/**
 * Has a running supervisor take its lock again, if its state folder was deleted. Anybody can hold
 * such an address, so the answer decides nothing: the lock does.
 */
export function callRunningSupervisor(places: Places): Promise<void> {
  if (process.platform !== 'linux') return Promise.resolve();
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
    connect({ path: callAddress(places), signal })
      .on('error', () => {})
      .on('close', () => resolve())
      .resume();
  });
}

/** Puts back the lock, the database, live output and the sockets, where they are deleted from outside. */
export class StateRestorer {
  private readonly timer: NodeJS.Timeout;
  private readonly server: Server | undefined;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly listeners: Listener[],
  ) {
    const { places } = supervisor.services;
    this.timer = setInterval(() => {
      // Where all around it is gone too, as with an unplugged disk, only a new start asks for it.
      if (existsSync(dirname(places.state))) this.restore();
    }, CHECK_INTERVAL_MS).unref();
    if (process.platform !== 'linux') return;
    this.server = createServer((socket) => {
      this.restore();
      socket.destroy();
    });
    this.server.on('error', () => {}).listen(callAddress(places));
  }

  dispose(): void {
    clearInterval(this.timer);
    this.server?.close();
  }

  private restore(): void {
    const { services, lock, output } = this.supervisor;
    const { places, database, alerts } = services;
    const report = (text: string): void => alerts.raise({ id: ALERT_ID, severity: 'error', text });
    try {
      if (!existsSync(places.state) || !existsSync(places.runtime)) preparePlaces(places);
      const hadLostLock = lock.renewIfDeleted();
      const hadLostDatabase = database.restoreIfDeleted();
      output.restoreDeleted();
      for (const listener of this.listeners) listener.reopenIfDeleted();
      if (!hadLostLock && !hadLostDatabase) return;
      makeLogFolder(places);
      report(
        `Files in ${places.state} were deleted while Watchdeck ran. It has written its history again and goes on. To start afresh, quit Watchdeck before you delete the folder.`,
      );
    } catch (error) {
      report(
        `Files in ${places.state} were deleted, and cannot be put back, so history may be lost. Restart Watchdeck. ${messageOf(error)}`,
      );
    }
  }
}
