import type { Authority } from '@shared/boundary';
import type { Mount } from '../mount-plan';
import type { ProtectedPaths } from '../protected-paths';

/** The boundary that a failed command ran under. */
export interface Boundary {
  authority: Authority;
  paths: ProtectedPaths;
  home: string;
  plan: Mount[];
  /** The settings files of the command's programs that hold a login. */
  loginFiles?: string[];
  /** Nothing holds git's calls, so the git grant lets no setting change. */
  lacksGitGate?: boolean;
}

export interface Failure extends Boundary {
  command: string;
  cwd: string;
  output: string;
}
