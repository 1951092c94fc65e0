import type { OutputTotals } from '../../base/output/line-count';
import type { Spool } from '../../base/output/spool';
import type {
  Launcher,
  LaunchSpec,
  OutputStream,
  RunningProcess,
} from '../../base/process/launch-spec';
import { type Conclusion, conclude, type Requests, type StopReason } from './endings';

/** What can be asked of an execution once it has left the queue. */
export interface RunControls {
  stop(reason: StopReason): void;
  interrupt(): void;
  write(bytes: Buffer): void;
  resize(columns: number, rows: number): void;
  pause(): void;
  resume(): void;
}

/** Where output is kept: an execution's spool, or a rehearsal's memory. */
export type OutputSink = Pick<Spool, 'append' | 'close' | 'totals' | 'refusal'>;

export interface CaptureListener {
  started(): void;
  /** More output is in the spool. */
  grew(totals: OutputTotals): void;
  /** The same output, borrowed. A durable job's stays with its keeper. */
  output(stream: OutputStream, bytes: Buffer): void;
  ended(conclusion: Conclusion): void;
}

/** A process and its spool. The supervisor holds it, or else a durable job's keeper. */
export class Capture implements RunControls {
  private readonly requests: Requests = { stop: undefined, interrupted: false };
  private readonly process: RunningProcess;

  constructor(launch: Launcher, spec: LaunchSpec, spool: OutputSink, listener: CaptureListener) {
    this.process = launch(spec, {
      started: () => listener.started(),
      output: (stream, bytes) => {
        const kept = spool.append(bytes);
        if (kept.length > 0) {
          listener.grew(spool.totals);
          listener.output(stream, kept);
        }
        if (spool.refusal !== undefined) this.stop({ ending: 'output_limit' });
      },
      ended: (end) => {
        spool.close();
        const conclusion = conclude(end, this.requests);
        // It may have been stopping for another reason when its output was cut short.
        listener.ended({ ...conclusion, diagnostic: spool.refusal ?? conclusion.diagnostic });
      },
    });
  }

  /** The first reason is the one reported. */
  stop(reason: StopReason): void {
    if (this.requests.stop !== undefined) return;
    this.requests.stop = reason;
    this.process.stop();
    // Its output must drain before it can settle, whoever was holding it back.
    this.process.resume();
  }

  interrupt(): void {
    this.requests.interrupted = true;
    this.process.interrupt();
  }

  write(bytes: Buffer): void {
    // A terminal turns this byte into SIGINT, which then was asked for.
    if (bytes.includes(0x03)) this.requests.interrupted = true;
    this.process.write(bytes);
  }

  resize(columns: number, rows: number): void {
    this.process.resize(columns, rows);
  }

  pause(): void {
    this.process.pause();
  }

  resume(): void {
    this.process.resume();
  }
}
