import { join } from 'node:path';
import { installationRoot } from '../runtime/installation';
import type { Services } from '../runtime/services';
import { realTarget } from './paths';

/** The real paths that a workspace's commands are kept from. */
export interface Protection {
  /** No grant opens these. */
  sealed: string[];
  /** No grant makes these writable. */
  neverWritable: string[];
  /** Unreadable unless granted by name. */
  hidden: string[];
  /** Unwritable unless granted by name. */
  readOnly: string[];
}

export function protectionOf({ places }: Pick<Services, 'places'>, workspace: string): Protection {
  return {
    sealed: [places.state, places.runtime].map(realTarget),
    neverWritable: [places.config, installationRoot].map(realTarget),
    hidden: [],
    readOnly: [realTarget(join(workspace, '.git'))],
  };
}
