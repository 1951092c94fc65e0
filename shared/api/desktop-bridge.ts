import type { Failure } from '../errors';
import type { EventBatch } from './events';
import type { HistoryFilter } from './history';
import type { InputOf, MethodName, OutputOf } from './operator-api';

export const LOCAL_HOST = 'local';

/** A supervisor that the window shows. */
export interface Host {
  name: string;
  state: 'connecting' | 'connected' | 'stale';
  problem?: string;
  /** Grows with each new connection, which calls for a new snapshot. */
  generation: number;
}

/** Errors lose their fields on the way through Electron's bridge, so they travel as values. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; error: Failure };

/** What a native menu, the tray or a notification asks of the window. */
export type WindowCommand =
  | {
      type: 'screen';
      screen: 'overview' | 'sessions' | 'processes' | 'history' | 'tasks' | 'permissions';
    }
  | { type: 'settings' }
  | { type: 'palette' }
  | { type: 'shortcuts' }
  | { type: 'card'; host: string; id: string };

/** What only the main process can do for the window. */
export interface DesktopMethods {
  'hosts.list': { input: null; output: Host[] };
  'hosts.add': { input: { name: string; destination: string }; output: null };
  'hosts.reconnect': { input: { name: string }; output: null };
  /** Opens this machine's `config.yml` in the user's editor. */
  'config.open': { input: null; output: null };
  'hosts.remove': { input: { name: string }; output: null };
  'demo.start': { input: null; output: null };
  'clipboard.write': { input: { text: string }; output: null };
  /** Asks where, and gives the path, or null where the operator cancels. */
  'output.save': { input: { host: string; execution_id: string }; output: string | null };
  /** The same for the audit trail. The file's name chooses between CSV and JSON Lines. */
  'history.export': {
    /** `only` names the executions that a search of output shows. */
    input: { host: string; filter: HistoryFilter; only?: string[]; turns?: boolean };
    output: { path: string; count: number } | null;
  };
  /** Opens `http://localhost:PORT` in the browser; the window can open nothing else. */
  'port.open': { input: { port: number }; output: null };
}

/** The whole of what the preload script gives the window, as `window.watchdeck`. */
export interface DesktopBridge {
  call<Name extends MethodName>(
    host: string,
    name: Name,
    input: InputOf<Name>,
  ): Promise<Reply<OutputOf<Name>>>;
  desktop<Name extends keyof DesktopMethods>(
    name: Name,
    input: DesktopMethods[Name]['input'],
  ): Promise<Reply<DesktopMethods[Name]['output']>>;
  onEvents(listener: (host: string, batch: EventBatch) => void): () => void;
  onHosts(listener: (hosts: Host[]) => void): () => void;
  onCommand(listener: (command: WindowCommand) => void): () => void;
}
