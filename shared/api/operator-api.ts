import type { z } from 'zod';
import { approvalsApi } from './approvals';
import { changesApi } from './changes';
import type { EventBatch } from './events';
import { executionsApi } from './executions';
import { historyApi } from './history';
import { hostingApi } from './hosting';
import { inboxApi } from './inbox';
import { networkApi } from './network';
import { outputApi } from './output';
import { permissionsApi } from './permissions';
import { rehearsalsApi } from './rehearsals';
import { secretsApi } from './secrets';
import { sessionsApi } from './sessions';
import { settingsApi } from './settings';
import { storageApi } from './storage';
import { systemApi } from './system';
import { tasksApi } from './tasks';

/** Everything that the window, the command line or a remote window can ask of a supervisor. */
export const operatorApi = {
  ...approvalsApi,
  ...changesApi,
  ...executionsApi,
  ...historyApi,
  ...hostingApi,
  ...inboxApi,
  ...outputApi,
  ...networkApi,
  ...permissionsApi,
  ...rehearsalsApi,
  ...secretsApi,
  ...sessionsApi,
  ...storageApi,
  ...settingsApi,
  ...systemApi,
  ...tasksApi,
};

export type MethodName = keyof typeof operatorApi;
export type InputOf<Name extends MethodName> = z.input<(typeof operatorApi)[Name]['input']>;
export type ParsedInputOf<Name extends MethodName> = z.output<(typeof operatorApi)[Name]['input']>;
export type OutputOf<Name extends MethodName> = z.output<(typeof operatorApi)[Name]['output']>;

export function isMethodName(name: unknown): name is MethodName {
  return typeof name === 'string' && Object.hasOwn(operatorApi, name);
}

/** An operator's hold on one supervisor: in this process, over a socket or over SSH. */
export interface OperatorLink {
  /** Rejects with a `WatchdeckError`. */
  call<Name extends MethodName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  /** Listen first, then take `system.snapshot` and drop the events that it already holds. */
  onEvents(listener: (batch: EventBatch) => void): () => void;
  onClose(listener: () => void): () => void;
  /** Over a stream: more has arrived, if only a part of a message. */
  onBytes?(listener: () => void): void;
  close(): void;
}
