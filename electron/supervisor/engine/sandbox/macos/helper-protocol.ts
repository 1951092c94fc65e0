import type { Network } from '@shared/boundary';
import { NotificationType0, RequestType } from 'vscode-jsonrpc/node';

/** Real paths. A denial to write always wins; for reading, the deepest entry wins. */
export interface FileRules {
  allowWrite: string[];
  denyWrite: string[];
  denyRead: string[];
  allowRead: string[];
}

export interface WrapRequest {
  command: string;
  files: FileRules;
  /** The Unix sockets, or folders of them, that the command may use. */
  sockets: string[];
  /** The same in every request to one helper. */
  network: Network;
}

/** Answers with a shell command line that runs `command` confined. */
export const WRAP: RequestType<WrapRequest, string, void> = new RequestType('wrap');

/** One wrapped command has ended. */
export const CONCLUDED: NotificationType0 = new NotificationType0('concluded');
