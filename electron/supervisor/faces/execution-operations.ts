import type { OutputOf, ParsedInputOf } from '@shared/api/operator-api';
import type { Execution } from '@shared/execution';
import { PREVIEW_BYTES } from '@shared/limits';
import { type OutputStore, outputMissing } from '../base/output/output-store';
import { fromCharacterStart, toTextEnd } from '../base/output/text-boundaries';
import { ownerOf } from '../base/runtime/caller';
import { waitUntil } from '../base/runtime/wait-until';
import { CTRL_C, interrupt, type } from '../engine/executions/controls';
import { StreamSamples } from '../features/jobs/stream-samples';
import type { Supervisor } from '../supervisor';

const STOPPED_BY_OPERATOR = 'The operator stopped it.';

type Opened = Parameters<Parameters<OutputStore['withReader']>[1]>;

/** What the operator can do to any execution. The transcript records each interrupt and stop. */
export class ExecutionOperations {
  constructor(private readonly supervisor: Supervisor) {}

  allLive(): Execution[] {
    return this.supervisor.executions.allLive().map((live) => live.record);
  }

  details(id: string): OutputOf<'executions.get'> {
    const { executions, ledger } = this.supervisor;
    return {
      execution: executions.get(id),
      decisions: this.supervisor.approvals.decisionsOn(id),
      event_id: ledger.store.eventId(id),
    };
  }

  toolRecords(id: string): Promise<OutputOf<'executions.toolRecords'>> {
    const { transcript, executions, output } = this.supervisor;
    return transcript.toolRecords(id, async ({ stream, start, end }) => {
      const execution = executions.get(id);
      if (stream === undefined) return output.read(execution, start, end - start);
      const samples = StreamSamples.load(output.rawPath(execution));
      return samples?.range(stream).read(start, end - start) ?? Buffer.alloc(0);
    });
  }

  interrupt(id: string): void {
    const { executions } = this.supervisor;
    const execution = executions.get(id);
    interrupt(executions, execution);
    executions.live(id)?.noteOperatorInterrupt();
    this.transcribe(execution, 'interrupt');
  }

  stop(id: string): Promise<Execution> {
    const { executions } = this.supervisor;
    this.transcribe(executions.get(id), 'stop');
    return executions.stop(id, STOPPED_BY_OPERATOR);
  }

  /** Also ends the processes that live Eval keeps between calls. */
  async stopAll(sessionId: string | undefined): Promise<Execution[]> {
    const { sessions, executions, evaluators } = this.supervisor;
    if (sessionId !== undefined) sessions.get(sessionId);
    const [stopped] = await Promise.all([
      executions.stopAll(executions.allLive(sessionId), STOPPED_BY_OPERATOR),
      evaluators.endHelpers(sessionId),
    ]);
    return stopped;
  }

  type(id: string, chars: string): void {
    const { executions } = this.supervisor;
    type(executions, executions.get(id), chars);
    if (chars.includes(CTRL_C)) executions.live(id)?.noteOperatorInterrupt();
  }

  resize(id: string, columns: number, rows: number): void {
    const { executions } = this.supervisor;
    if (executions.get(id).tty) executions.live(id)?.controls?.resize(columns, rows);
  }

  withReader<Result>(id: string, use: (...opened: Opened) => Promise<Result>): Promise<Result> {
    return this.supervisor.output.withReader(this.supervisor.executions.get(id), use);
  }

  async preview(id: string): Promise<OutputOf<'output.preview'>> {
    const { executions, output } = this.supervisor;
    const execution = executions.get(id);
    const retained = await output.retainedBytes(execution);
    const end = Math.min(retained ?? 0, execution.output_bytes);
    const start = Math.max(0, end - PREVIEW_BYTES);
    const bytes = await output.read(execution, start, end - start);
    const tail = start === 0 ? bytes : fromCharacterStart(bytes);
    const text = (execution.state === 'finished' ? tail : toTextEnd(tail)).toString();
    return { text, omitted_bytes: end - tail.length, retained_bytes: retained ?? null };
  }

  async read(
    { execution_id, offset, max_bytes, wait_ms }: ParsedInputOf<'output.read'>,
    signal: AbortSignal,
  ): Promise<OutputOf<'output.read'>> {
    const { executions, output, services } = this.supervisor;
    const live = executions.live(execution_id);
    if (live !== undefined) {
      const { clock } = services;
      const hasNews = (): boolean => live.isFinished || live.record.output_bytes > offset;
      await waitUntil(hasNews, live.changed, { clock, deadline: clock.now() + wait_ms, signal });
    }
    const execution = executions.get(execution_id);
    const bytes = await output.read(execution, offset, max_bytes);
    if (bytes.length === 0 && offset < execution.output_bytes) throw outputMissing(execution);
    const next_offset = offset + bytes.length;
    const done = execution.state === 'finished' && next_offset >= execution.output_bytes;
    return { base64: bytes.toString('base64'), next_offset, done };
  }

  private transcribe(execution: Execution, action: 'interrupt' | 'stop'): void {
    const { services, transcript } = this.supervisor;
    const { execution_id, state } = execution;
    if (state === 'finished') return;
    const detail = { kind: 'control', action, by: 'operator', execution_id } as const;
    services.database.attempt(() => transcript.append(ownerOf(execution), detail));
  }
}
