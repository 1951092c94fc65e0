import { WatchdeckError } from '@shared/errors';
import type {
  LaunchSpec,
  OutputStream,
  ProcessEnd,
  RunningProcess,
} from '../../../base/process/launch-spec';
import { type EvaluationListener, endFor } from '../evaluator';
import { decodeResult, type EvalResult, MarkedStream, newMarker } from '../result-line';
import type { AppObject } from './app-object';
import { HelperProcess } from './helper-process';

const ENDED_NOW = 'The live helper ended with it, so its variables are gone.';
const ENDED_EARLIER = 'The live helper had ended since the last Eval, so its variables were gone.';

export interface LiveJob {
  expression: string;
  spec: LaunchSpec;
  app: AppObject;
  listener: EvaluationListener;
}

interface Turn {
  job: LiveJob;
  streams: Record<OutputStream, MarkedStream>;
  /** Its helper has been signalled, so only the helper's end can end it. */
  isDoomed: boolean;
}

/** One session's live JavaScript: a helper that keeps its variables, and takes one job at a time. */
export class LiveSession {
  private readonly waiting: LiveJob[] = [];
  private turn: Turn | undefined;
  private helper: HelperProcess | undefined;
  private helperEnded: Promise<void> = Promise.resolve();
  private hasEndedUnseen = false;

  constructor(private readonly identity: { runtimeFolder: string; sessionId: string }) {}

  evaluate(job: LiveJob): RunningProcess {
    this.waiting.push(job);
    queueMicrotask(() => this.takeNext());
    const ignore = (): void => {};
    return {
      // Nothing less than the helper's end stops an endless loop for certain.
      stop: () => this.abort(job, 'SIGTERM'),
      interrupt: () => this.abort(job, 'SIGINT'),
      ...{ write: ignore, resize: ignore, pause: ignore, resume: ignore },
    };
  }

  /** Resolves once the helper and all that it started are gone. */
  endHelper(): Promise<void> {
    this.helper?.process.stop();
    return this.helperEnded;
  }

  private abort(job: LiveJob, signal: 'SIGTERM' | 'SIGINT'): void {
    if (this.waiting.includes(job)) {
      this.waiting.splice(this.waiting.indexOf(job), 1);
      queueMicrotask(() => job.listener.ended({ kind: 'signaled', signal, leftovers: 0 }));
    } else if (this.turn?.job === job && signal === 'SIGINT') {
      this.helper?.process.interrupt();
    } else if (this.turn?.job === job) {
      this.turn.isDoomed = true;
      this.helper?.process.stop();
    }
  }

  private takeNext(): void {
    const job = this.turn === undefined ? this.waiting.shift() : undefined;
    if (job === undefined) return;
    const { listener, expression } = job;
    const marker = newMarker();
    const streams = {
      stdout: new MarkedStream(marker, (bytes) => listener.printed(bytes)),
      stderr: new MarkedStream(marker, (bytes) => listener.diagnostic(bytes)),
    };
    this.turn = { job, streams, isDoomed: false };
    if (this.hasEndedUnseen) listener.hint(ENDED_EARLIER);
    this.hasEndedUnseen = false;
    if (this.helper === undefined) this.helper = this.startHelper(job.spec);
    else listener.started();
    this.helper.send({ type: 'evaluate', expression, marker });
  }

  private startHelper(spec: LaunchSpec): HelperProcess {
    let announceEnd: () => void;
    this.helperEnded = new Promise((resolve) => {
      announceEnd = resolve;
    });
    return new HelperProcess(spec, this.identity, {
      started: () => this.turn?.job.listener.started(),
      output: (stream, bytes) => this.onOutput(stream, bytes),
      answer: (method, argument) => this.answer(method, argument),
      ended: (end) => {
        this.onHelperEnded(end);
        announceEnd();
      },
    });
  }

  private async answer(method: string, argument: unknown): Promise<unknown> {
    if (this.turn !== undefined) return this.turn.job.app.call(method, argument);
    throw new WatchdeckError('not_evaluating', 'app answers only while an Eval is running.');
  }

  /** What the helper prints between jobs belongs to no execution, and is dropped. */
  private onOutput(stream: OutputStream, bytes: Buffer): void {
    const { turn } = this;
    if (turn === undefined) return;
    turn.streams[stream].push(bytes);
    const { stdout, stderr } = turn.streams;
    if (turn.isDoomed || stdout.line === undefined || stderr.line === undefined) return;
    const result = decodeResult(stdout.line);
    this.endTurn(turn, endFor(result), result);
  }

  private onHelperEnded(end: ProcessEnd): void {
    const { turn } = this;
    this.helper = undefined;
    this.hasEndedUnseen = turn === undefined;
    if (turn === undefined) return;
    if (end.kind !== 'launch_failed') turn.job.listener.hint(ENDED_NOW);
    this.endTurn(turn, 'leftovers' in end ? { ...end, leftovers: 0 } : end);
  }

  private endTurn({ job, streams }: Turn, end: ProcessEnd, result?: EvalResult): void {
    this.turn = undefined;
    streams.stdout.end();
    streams.stderr.end();
    job.app.close();
    job.listener.ended(end, result);
    this.takeNext();
  }
}
