import type { Authority, SandboxHealth, SandboxReport } from '@shared/boundary';
import type { Execution, Hint } from '@shared/execution';
import type { Wrapper } from '../../base/process/launch-spec';

export interface SandboxSession {
  id: string;
  workspace: string;
}

/** A boundary that is ready for one launch. */
export interface Confinement {
  /** Absent where the command runs direct. */
  wrapper?: Wrapper;
  /** The command's whole environment, with its temp folder and package caches. */
  env: Record<string, string>;
  /**
   * Runs once after the command: checks what it left behind, frees what it held, and explains a
   * failure that the boundary may have caused.
   */
  conclude(execution: Execution, outputTail: string): Hint[];
}

/** One operating system's way to confine commands. */
export interface Sandbox {
  readonly health: SandboxHealth;
  probe(): Promise<SandboxHealth>;
  /** The boundary that `authority` gets on this machine. */
  report(authority: Authority): SandboxReport;
  /** Called for direct commands too. A rejection names its cause and is a launch failure. */
  confine(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
  ): Promise<Confinement>;
  /** Removes a closed session's temp folder and loopback, after its last execution. */
  release(sessionId: string): Promise<void>;
  /** Ends the helper processes. A loopback stays for as long as a durable job uses it. */
  dispose(): Promise<void>;
}
