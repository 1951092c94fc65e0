import { WatchdeckError } from '@shared/errors';
import { KIB } from '@shared/limits';
import type { Rehearsal } from '@shared/rehearsal';
import { plainText } from '../../base/output/plain-text';
import { launch } from '../../base/process/launch';
import type { LaunchSpec, ProcessEnd } from '../../base/process/launch-spec';
import type { Clock } from '../../base/runtime/clock';

const KEPT_OUTPUT_BYTES = 32 * KIB;

export type Performance = Pick<
  Rehearsal,
  'ending' | 'exit_code' | 'signal' | 'wall_ms' | 'output' | 'omitted_bytes'
>;

/** Runs a staged command to its end. Its output goes to no spool, so no agent can read it. */
export async function perform(
  spec: LaunchSpec,
  { clock, timeoutMs, signal }: { clock: Clock; timeoutMs: number; signal: AbortSignal },
): Promise<Performance> {
  signal.throwIfAborted();
  const start = clock.now();
  let tail = Buffer.alloc(0);
  let printed = 0;
  let timedOut = false;
  const end = await new Promise<ProcessEnd>((resolve) => {
    const running = launch(spec, {
      started: () => {},
      output(_stream, bytes): void {
        printed += bytes.length;
        tail = Buffer.concat([tail, bytes.subarray(-KEPT_OUTPUT_BYTES)]).subarray(
          -KEPT_OUTPUT_BYTES,
        );
      },
      ended(how): void {
        deadline.cancel();
        resolve(how);
      },
    });
    const deadline = clock.after(timeoutMs, () => {
      timedOut = true;
      running.stop();
    });
    signal.addEventListener('abort', () => running.stop());
  });
  signal.throwIfAborted();
  if ('cause' in end) {
    throw new WatchdeckError('rehearsal_failed', `It could not be rehearsed: ${end.cause}`);
  }
  const facts = {
    wall_ms: clock.now() - start,
    output: plainText(tail.toString()),
    omitted_bytes: printed - tail.length,
  };
  if (timedOut) return { ending: 'timed_out', ...facts };
  if (end.kind === 'signaled') return { ending: 'signaled', signal: end.signal, ...facts };
  return { ending: 'exited', exit_code: end.code, ...facts };
}
