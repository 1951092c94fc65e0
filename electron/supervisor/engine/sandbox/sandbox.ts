import type { Authority, SandboxHealth, SandboxReport } from '@shared/boundary';
import type { Execution, Hint } from '@shared/execution';
import type { Launcher, LoopbackAddress, Wrapper } from '../../base/process/launch-spec';
import type { RepositoryCaches } from './caches/repository-caches';
import type { GuardedPaths } from './guarded-paths';
import type { WatchPlan } from './watch-plan';

export interface SandboxSession {
  id: string;
  workspace: string;
  guarded?: GuardedPaths;
}

/** A boundary that is ready for one launch. */
export interface Confinement {
  /** Absent where the command runs direct. */
  wrapper?: Wrapper;
  /** The command's whole environment, with its temp folder and package caches. */
  env: Record<string, string>;
  /** What the boundary cannot protect, and must be watched while the command runs. */
  watch?: WatchPlan;
  /** Runs once after the command: frees what it held, and explains a failure that it may have caused. */
  conclude(execution: Execution, outputTail: string): Hint[];
}

export interface ThrowawayRequest {
  workspace: string;
  authority: Authority;
  env: Record<string, string>;
  spaceMb: number;
}

/** One overlaid folder, as the supervisor reaches it. */
export interface Layer {
  real: string;
  /** The folder as the command left it. */
  merged: string;
  /** Holds whatever the command touched. */
  upper: string;
}

/** A boundary for one launch, with a loopback of its own, in which every write is thrown away. */
export interface ThrowawayBoundary {
  wrapper: Wrapper;
  env: Record<string, string>;
  loopback: LoopbackAddress;
  /** Readable from the launch until `dispose`. */
  layers: Layer[];
  isFull(): boolean;
  dispose(): void;
}

/** One operating system's way to confine commands. */
export interface Sandbox {
  readonly health: SandboxHealth;
  /** Absent where nothing is confined. */
  readonly caches?: RepositoryCaches;
  probe(): Promise<SandboxHealth>;
  /** The boundary that `authority` gets on this machine. */
  report(authority: Authority): SandboxReport;
  /** Called for direct commands too. A rejection names its cause and is a launch failure. */
  confine(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
  ): Promise<Confinement>;
  /** Where sandboxes are set up ahead of time. It starts a command in one, if one fits. */
  readonly launch?: Launcher;
  /** Where sessions have private loopbacks. A wrapper with this address and no `argv` joins one. */
  loopbackOf?(sessionId: string): Promise<LoopbackAddress>;
  /** Where they have none. A command whose variables name the proxy on this port may reach it. */
  useSharedProxy?(port: number): void;
  /** Where the system has overlays, which a rehearsal needs. */
  throwawayBoundary?(request: ThrowawayRequest): Promise<ThrowawayBoundary>;
  /** Removes a closed session's temp folder and holders, after its last execution. */
  release(sessionId: string): Promise<void>;
  /** Ends the helper processes. A loopback stays for as long as a durable job uses it. */
  dispose(): Promise<void>;
}
