import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

export interface Baseline {
  /** Runs a program to its end, and gives how many milliseconds that took. */
  time(argv: string[]): Promise<number>;
  stop(): void;
}

export async function startBaseline(
  options: { cwd: string; env: Record<string, string> },
  library?: 'sandbox-runtime',
): Promise<Baseline> {
  const child = fork(join(__dirname, 'baseline-process.mts'), library ? [library] : [], {
    cwd: options.cwd,
    env: { ...options.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
  });
  const failed = once(child, 'exit').then(() => Promise.reject(new Error('A baseline failed.')));
  const answer = async () => (await Promise.race([once(child, 'message'), failed]))[0];
  await answer();
  return {
    time(argv) {
      child.send(argv);
      return answer();
    },
    stop: () => child.disconnect(),
  };
}

export function bareBubblewrap(workspace: string): string[] {
  const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const isolation = ['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'];
  return ['bwrap', ...mounts, '--bind', workspace, workspace, ...isolation, 'bash', '-c', 'true'];
}
