import type { DesktopBridge, Reply, WindowCommand } from '@shared/api/desktop-bridge';
import type { PushChannels, RequestChannels } from '@shared/api/window-channels';
import { contextBridge, ipcRenderer } from 'electron';

function request<Channel extends keyof RequestChannels, Value>(
  channel: Channel,
  ...args: RequestChannels[Channel]
): Promise<Reply<Value>> {
  return ipcRenderer.invoke(channel, ...args);
}

/** Drops Electron's event object, which would hand the page raw IPC. */
function listen<Channel extends keyof PushChannels>(
  channel: Channel,
  listener: (...args: PushChannels[Channel]) => void,
): () => void {
  const forward = (_event: unknown, ...args: unknown[]): void =>
    listener(...(args as PushChannels[Channel]));
  ipcRenderer.on(channel, forward);
  return () => void ipcRenderer.off(channel, forward);
}

listen('events', () => void request('acknowledge'));

// A command that opens the window can arrive before the page listens.
const earlyCommands: WindowCommand[] = [];
const stopHoldingCommands = listen('command', (command) => earlyCommands.push(command));

const bridge: DesktopBridge = {
  call: (host, name, input) => request('call', host, name, input),
  desktop: (name, input) => request('desktop', name, input),
  onEvents: (listener) => listen('events', listener),
  onHosts: (listener) => listen('hosts', listener),
  onCommand(listener): () => void {
    stopHoldingCommands();
    for (const command of earlyCommands.splice(0)) listener(command);
    return listen('command', listener);
  },
};

contextBridge.exposeInMainWorld('watchdeck', bridge);
