import type { Socket } from 'node:net';
import type { Environment } from '../../engine/sessions/environment';
import type { Outside } from './outside-program';
import type { Injection } from './proxy/injection';
import type { UseLog } from './use-log';

/** What one execution's grants are set up with. */
export interface ProvisionContext {
  outside: Outside & { signal: AbortSignal };
  log: UseLog;
  /** Differs for each name and each execution. */
  placeholderFor(name: string): string;
  /** Has a value masked from now on. */
  learn(value: string): void;
  /** Writes a file that the command can read and run, and gives its path. */
  writeFile(name: string, content: string): string;
}

/** What a grant adds to a launch. */
export interface Provision {
  env?: Environment;
  /** Settings for the command's git, above those of any file. */
  gitConfig?: [key: string, value: string][];
  injections?: Injection[];
  /** By a destination of the proxy at which Watchdeck itself answers. */
  services?: [destination: string, serve: (socket: Socket) => void][];
  /** Files of further certificate authorities that the user's own tool trusts. */
  authorityFiles?: string[];
}
