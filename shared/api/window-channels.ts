import type { DesktopMethods, Host, WindowCommand } from './desktop-bridge';
import type { EventBatch } from './events';
import type { MethodName } from './operator-api';

/** Every channel from the window to the main process, with its arguments. Each gets a `Reply`. */
export interface RequestChannels {
  call: [host: string, name: MethodName, input: unknown];
  desktop: [name: keyof DesktopMethods, input: unknown];
  /** The window has dealt with one more batch of events. */
  acknowledge: [];
}

/** Every channel from the main process to the window, with its arguments. */
export interface PushChannels {
  events: [host: string, batch: EventBatch];
  hosts: [hosts: Host[]];
  command: [command: WindowCommand];
}
