import { messageOf } from '@shared/errors';
import { dialog, type MenuItemConstructorOptions } from 'electron';
import type { HostConnection } from '../gateway/remote/host-connection';
import type { HostHub } from '../gateway/remote/host-hub';

/** Acts on every host at once, and says which ones it missed: their commands go on. */
async function onEveryHost(
  hub: HostHub,
  failureTitle: string,
  act: (connection: HostConnection) => Promise<unknown>,
): Promise<void> {
  const results = await Promise.allSettled(hub.all().map(act));
  const causes = results.flatMap((result) =>
    result.status === 'rejected' ? [messageOf(result.reason)] : [],
  );
  if (causes.length === 0) return;
  await dialog.showMessageBox({
    type: 'warning',
    message: failureTitle,
    detail: causes.join('\n'),
  });
}

/** The emergency brake, as the tray and the application menu both offer it. */
export function brakeItems(hub: HostHub, paused: boolean): MenuItemConstructorOptions[] {
  return [
    {
      id: 'pause',
      label: 'Pause New Commands',
      type: 'checkbox',
      checked: paused,
      click: () =>
        void onEveryHost(hub, `Not every host was ${paused ? 'resumed' : 'paused'}`, (host) =>
          host.call('system.pause', { paused: !paused }),
        ),
    },
    {
      id: 'stop-all',
      label: 'Stop All Commands',
      click: () =>
        void onEveryHost(hub, 'Not every host was stopped', (host) =>
          host.call('executions.stopAll', {}),
        ),
    },
  ];
}
