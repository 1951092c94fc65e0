/** Plain data, so that a durable job's keeper can launch from a copy of it. */
export interface LaunchSpec {
  /** A program and its arguments. The program is looked up on the PATH of `env`. */
  argv: string[];
  /** Text of any size that the command reads from descriptor 4, for what `argv` cannot hold. */
  payload?: string;
  cwd: string;
  /** Reaches the command alone, never the programs that confine it. */
  env: Record<string, string>;
  /** `merged` gives stdout and stderr one pipe, which keeps their order. */
  stdio: 'merged' | 'split' | 'pty';
  /** Absent where the command runs direct. */
  wrapper?: Wrapper;
}

/** Paths to cover, where they exist. */
export interface Masks {
  /** A folder then looks empty, and a file or socket refuses to open. */
  hidden: string[];
  /** Files that then read as the given text. */
  replaced: { path: string; text: string }[];
  /** Where the init mounts the covers. No command may be able to replace it. */
  folder: string;
}

/** Overlays to put over the user's cache folders. `native/cache-views.c` says how. */
export interface CacheViews {
  holder: LoopbackAddress;
  /** `source` is where the holder has the overlay, and `identity` that of the folder below it. */
  mounts: { path: string; source: string; identity: string }[];
  /** Paths inside those folders where the host's own files stay in sight. */
  keptReal: string[];
}

/** How the sandbox starts the init. */
export interface Wrapper {
  /** Ends in the init's own command line. If empty, the command only joins `loopback`. */
  argv: string[];
  /** Opened just before `argv` runs, which finds them on descriptors from `FIRST_BIND_FD` up. */
  binds?: BindSource[];
  loopback?: LoopbackAddress;
  /** Keeps the host's network, and takes only the user namespace of `loopback`. */
  hostNetwork?: boolean;
  /** Put in place before `argv` runs. Needs `loopback`. */
  masks?: Masks;
  /** Put in place before `masks`, which they need. */
  views?: CacheViews;
  /** For a rehearsal: mounts to make first, in the mount namespace of `loopback`. */
  stage?: { folder: string; spaceMb: number; overlays: string[] };
  /** The init passes git's writes of its configuration and these refs, and these removals, to `socket`. */
  gitGate?: { socket: string; heldRefs: string[]; removable: string[] };
  /** Landlock then refuses every Unix socket outside these paths but the command's own. */
  reachableSockets?: string[];
  scopeAbstractSockets?: boolean;
  maxProcesses?: number;
  maxMemoryMb?: number;
}

export interface BindSource {
  /** The launch fails if this holds a link. */
  path: string;
  /** The launch fails unless the path has this `device:inode`. */
  identity?: string;
}

/** The process that holds a session's network namespace. */
export interface LoopbackAddress {
  pid: number;
  /** The kernel's name for the holder's lease, which tells it from a later owner of `pid`. */
  lease: string;
}

export const INITIAL_TERMINAL = { columns: 120, rows: 40 } as const;

export type OutputStream = 'stdout' | 'stderr';

/** The limit for which the init killed a command, by its name under `limits` in `config.yml`. */
export interface ExceededLimit {
  setting: 'processes' | 'memory_mb';
  limit: number;
}

export type ProcessEnd =
  | { kind: 'exited'; code: number; leftovers: number; exceeded?: ExceededLimit }
  | { kind: 'signaled'; signal: string; leftovers: number; exceeded?: ExceededLimit }
  | { kind: 'launch_failed'; cause: string }
  /** The init died without a report, so the status is unknown. */
  | { kind: 'lost'; cause: string };

/** Called only after `launch` has returned. */
export interface ProcessListener {
  started(): void;
  /** The bytes are borrowed until this returns. A merged pipe or a PTY counts as `stdout`. */
  output(stream: OutputStream, bytes: Buffer): void;
  /** Called once, after the output has drained and every process is gone. */
  ended(end: ProcessEnd): void;
}

/** Every method does nothing once the process has ended. */
export interface RunningProcess {
  /** Sends SIGINT to the command's foreground process group. */
  interrupt(): void;
  /** Sends every process SIGTERM, and SIGKILL after a grace. */
  stop(): void;
  /** Types into the PTY. */
  write(bytes: Buffer): void;
  resize(columns: number, rows: number): void;
  /** Stops reading output, which blocks the command until `resume`. */
  pause(): void;
  resume(): void;
}

/** Never throws: a launch failure is an ending. */
export type Launcher = (spec: LaunchSpec, listener: ProcessListener) => RunningProcess;
