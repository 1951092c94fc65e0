import { launch } from './launch';
import type { Launcher, LaunchSpec, ProcessEnd, RunningProcess } from './launch-spec';

export interface CollectedRun {
  process: RunningProcess;
  /** Everything printed so far. */
  output(): string;
  ended: Promise<ProcessEnd>;
}

/** Launches a command whose output is small enough to keep in memory. */
export function launchCollecting(spec: LaunchSpec, launcher: Launcher = launch): CollectedRun {
  const chunks: Buffer[] = [];
  let settle: (end: ProcessEnd) => void;
  const ended = new Promise<ProcessEnd>((resolve) => {
    settle = resolve;
  });
  const process = launcher(spec, {
    started: () => {},
    output: (_stream, bytes) => chunks.push(Buffer.from(bytes)),
    ended: (end) => settle(end),
  });
  return { process, ended, output: () => Buffer.concat(chunks).toString() };
}
