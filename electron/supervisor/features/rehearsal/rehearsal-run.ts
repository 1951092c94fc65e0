import { WatchdeckError } from '@shared/errors';
import { KIB } from '@shared/limits';
import type { Rehearsal } from '@shared/rehearsal';
import { OutputTotals } from '../../base/output/line-count';
import { plainText } from '../../base/output/plain-text';
import { launch } from '../../base/process/launch';
import type { LaunchSpec } from '../../base/process/launch-spec';
import type { Clock, Timer } from '../../base/runtime/clock';
import type { OutputSink } from '../../engine/launch/capture';
import { Capture } from '../../engine/launch/capture';
import type { Conclusion } from '../../engine/launch/endings';

const KEPT_OUTPUT_BYTES = 32 * KIB;

export type RehearsalRun = Pick<
  Rehearsal,
  'ending' | 'exit_code' | 'signal' | 'wall_ms' | 'output' | 'omitted_bytes'
>;

/** Keeps the end of the output in memory. It goes to no spool, so no agent can read it. */
class OutputTail implements OutputSink {
  readonly totals = new OutputTotals();
  readonly refusal = undefined;
  kept = Buffer.alloc(0);

  append(bytes: Buffer): Buffer {
    this.totals.add(bytes);
    const joined = Buffer.concat([this.kept, bytes.subarray(-KEPT_OUTPUT_BYTES)]);
    this.kept = joined.subarray(-KEPT_OUTPUT_BYTES);
    return bytes;
  }

  close(): void {}
}

/** Runs a prepared rehearsal to its end. */
export async function runToEnd(
  spec: LaunchSpec,
  { clock, timeoutMs, signal }: { clock: Clock; timeoutMs: number; signal: AbortSignal },
): Promise<RehearsalRun> {
  signal.throwIfAborted();
  const start = clock.now();
  const tail = new OutputTail();
  let deadline: Timer | undefined;
  const conclusion = await new Promise<Conclusion>((ended) => {
    const ignore = (): void => {};
    const listener = { started: ignore, grew: ignore, output: ignore, ended };
    const capture = new Capture(launch, spec, tail, listener);
    deadline = clock.after(timeoutMs, () => capture.stop({ ending: 'timed_out' }));
    signal.addEventListener('abort', () => capture.stop({ ending: 'stopped' }));
  });
  deadline?.cancel();
  signal.throwIfAborted();
  const { ending, exit_code, diagnostic } = conclusion;
  if (ending !== 'exited' && ending !== 'signaled' && ending !== 'timed_out') {
    throw new WatchdeckError('rehearsal_failed', `It could not be rehearsed: ${diagnostic}`);
  }
  return {
    ending,
    exit_code,
    signal: conclusion.signal,
    wall_ms: clock.now() - start,
    output: plainText(tail.kept.toString()),
    omitted_bytes: tail.totals.bytes - tail.kept.length,
  };
}
