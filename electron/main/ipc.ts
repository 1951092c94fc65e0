import type { Reply } from '@shared/api/desktop-bridge';
import { id } from '@shared/api/method';
import { type InputOf, isMethodName, operatorApi } from '@shared/api/operator-api';
import type { RequestChannels } from '@shared/api/window-channels';
import { toFailure, WatchdeckError } from '@shared/errors';
import { validate } from '@shared/validation';
import { ipcMain } from 'electron';
import type { HostHub } from '../gateway/remote/host-hub';
import { systemClock } from '../supervisor/base/runtime/clock';
import { logIfInternal } from '../supervisor/base/runtime/log';
import type { DesktopHandlers } from './desktop-methods';
import { EventPacer } from './event-pacer';
import type { MainWindow } from './main-window';

type Handlers = Record<keyof RequestChannels, (...args: unknown[]) => unknown>;

function unknownMethod(name: unknown): WatchdeckError {
  return new WatchdeckError('unknown_method', `There is no method ${String(name).slice(0, 100)}.`);
}

/** Joins the page to the hosts. Every request passes the one check of its sender here. */
export function serveIpc(window: MainWindow, hub: HostHub, desktop: DesktopHandlers): void {
  const pacer = new EventPacer(systemClock, (host, batch) => window.feed.push(host, batch));
  const handlers: Handlers = {
    call(host, name, input): Promise<unknown> {
      if (!isMethodName(name)) throw unknownMethod(name);
      validate(operatorApi[name].input, input, name);
      pacer.attend(name);
      return hub.get(validate(id, host, 'the host')).call(name, input as InputOf<typeof name>);
    },
    desktop(name, input): Promise<unknown> {
      if (typeof name !== 'string' || !Object.hasOwn(desktop, name)) throw unknownMethod(name);
      return desktop[name as keyof DesktopHandlers](input);
    },
    acknowledge: () => window.feed.acknowledge(),
  };

  for (const [channel, handle] of Object.entries(handlers)) {
    ipcMain.handle(channel, async (event, ...args: unknown[]): Promise<Reply<unknown>> => {
      try {
        if (!window.isOwnPage(event.senderFrame)) {
          throw new WatchdeckError('forbidden', "Only Watchdeck's own window may ask this.");
        }
        return { ok: true, value: await handle(...args) };
      } catch (error) {
        logIfInternal(`The window's ${channel} request`, error);
        return { ok: false, error: toFailure(error) };
      }
    });
  }

  hub.batches.on(({ host, batch }) => pacer.push(host, batch));
  hub.changed.on(() => {
    // Events of a link that has ended must not pass for those of the next.
    pacer.flush();
    window.send('hosts', hub.list());
  });
}
