import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

export const FORWARDED_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

/** The status that a shell reports for a process that a signal ended. */
export function signalStatus(signal: string): number {
  return 128 + (constants.signals[signal as NodeJS.Signals] ?? 0);
}

/** Runs a program on this terminal in our place, passing on signals and its exit status. */
export async function handOver(
  program: string,
  args: string[],
  options: SpawnOptions,
): Promise<void> {
  // First, or a signal that came just after the start would end us and leave the program behind.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  const [code, signal] = (await once(child, 'exit')) as [number | null, string];
  process.exitCode = code ?? signalStatus(signal);
}
