import type { ProgressListener } from '@shared/api/agent-api';
import type { SearchStep } from '@shared/api/output';
import type { Execution } from '@shared/execution';
import type { Masker } from '../base/masking/masker';
import type { ByteRange } from '../base/output/excerpt';
import { type OutputStore, outputMissing } from '../base/output/output-store';
import { executionsWithOutput, searchOutput } from '../base/output/search/output-search';
import type { Caller } from '../base/runtime/caller';
import { type WaitBounds, waitUntil } from '../base/runtime/wait-until';
import { interrupt, type } from '../engine/executions/controls';
import { attend } from '../engine/executions/foreground';
import type { Observation } from '../engine/executions/observer';
import type { ExecutionRequest } from '../engine/executions/request';
import { StreamSamples } from '../features/jobs/stream-samples';
import type { Supervisor } from '../supervisor';

export interface SearchScope {
  /** Without it, all of the caller's executions are searched. */
  executionId?: string;
  isWanted(execution: Execution): boolean;
}

/** One caller's executions and their output. Every record comes from `get`, which checks its owner. */
export class OwnExecutions {
  readonly withReader: OutputStore['withReader'];
  /** What this face reads is masked already, but for a stream's samples. */
  readonly masker: Masker;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly caller: Caller,
  ) {
    this.masker = supervisor.services.masker;
    this.withReader = (execution, use) =>
      supervisor.output.withReader(execution, (reader, lines) =>
        use(this.masker.maskReader(reader), lines),
      );
  }

  /** Requests an execution, and gives its id once it has finished or yielded. */
  async run(
    request: ExecutionRequest,
    yieldMs: number,
    call: WaitBounds,
    report?: ProgressListener,
  ): Promise<string> {
    const id = this.supervisor.executions.submit(this.caller, request);
    const live = this.supervisor.executions.live(id);
    if (live !== undefined) await attend(live, yieldMs, call, request.isAnswered, report);
    return id;
  }

  get(id: string): Execution {
    return this.supervisor.executions.getOwn(this.caller, id);
  }

  allLive(): Execution[] {
    const inSession = this.supervisor.executions.allLive(this.caller.sessionId);
    return inSession.map((live) => live.record).filter(({ owner }) => owner === this.caller.owner);
  }

  /** How long it ran, or has run so far. */
  wallMs({ execution_id, state, started_at, wall_ms }: Execution): number {
    if (state === 'finished' || started_at === undefined) return wall_ms ?? 0;
    const { executions, services } = this.supervisor;
    return (
      executions.live(execution_id)?.elapsedMs ?? Math.max(0, services.clock.now() - started_at)
    );
  }

  async waitForEnding({ execution_id }: Execution, bounds: WaitBounds): Promise<void> {
    const live = this.supervisor.executions.live(execution_id);
    if (live !== undefined) await waitUntil(() => live.isFinished, live.changed, bounds);
  }

  /** A process that outlasts `bounds`, stuck in the kernel for one, is left in the state `stopping`. */
  stop(execution: Execution, bounds: WaitBounds): Promise<void> {
    void this.supervisor.executions.live(execution.execution_id)?.stop();
    return this.waitForEnding(execution, bounds);
  }

  interrupt(execution: Execution): void {
    interrupt(this.supervisor.executions, execution);
  }

  type(execution: Execution, chars: string): void {
    type(this.supervisor.executions, execution, chars);
  }

  /** Gives the unread output, which counts as read from then on. */
  observe(execution: Execution, maxBytes: number): Observation {
    return this.supervisor.observer.observe(execution, maxBytes);
  }

  /** The caller has the final result, so the notice of the ending need not wake it. */
  markEndingSeen(execution: Execution): void {
    this.supervisor.ledger.markEndingSeen(execution, { withOutput: true });
  }

  /** Undefined once the execution is too old to poll. */
  pollableOutput(execution: Execution): ByteRange | undefined {
    const { ledger } = this.supervisor;
    return ledger.isPollable(execution) ? ledger.unread(execution) : undefined;
  }

  /** `isMixed` is set where the streams were not kept apart, so that stdout holds both. */
  async streamSamples(execution: Execution): Promise<{ samples: StreamSamples; isMixed: boolean }> {
    const { output } = this.supervisor;
    const { output_bytes } = execution;
    const apart =
      output_bytes === 0 ? new StreamSamples() : StreamSamples.load(output.rawPath(execution));
    if (apart !== undefined) return { samples: apart, isMixed: false };
    const samples = await StreamSamples.ofMixed(output_bytes, (offset, length) =>
      output.read(execution, offset, length),
    );
    return { samples, isMixed: true };
  }

  search(scope: SearchScope, query: Parameters<typeof searchOutput>[2]): AsyncIterable<SearchStep> {
    return searchOutput(this.withOutput(scope), this.supervisor.output, {
      ...query,
      masker: this.masker,
    });
  }

  private async *withOutput({ executionId, isWanted }: SearchScope): AsyncGenerator<Execution[]> {
    const { output, retention } = this.supervisor;
    if (executionId !== undefined) {
      const execution = this.get(executionId);
      if ((await output.retainedBytes(execution)) === undefined) throw outputMissing(execution);
      yield execution.output_bytes > 0 && isWanted(execution) ? [execution] : [];
      return;
    }
    const { sessionId, owner } = this.caller;
    const pages = executionsWithOutput(retention.searches.parts, { session_id: sessionId });
    for await (const page of pages) {
      yield page.filter((execution) => execution.owner === owner && isWanted(execution));
    }
  }
}
