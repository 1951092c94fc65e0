import type { EvalSections } from '@shared/execution';
import { MIB } from '@shared/limits';
import type { ProcessEnd, ProcessListener } from '../../base/process/launch-spec';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { ExecutionHooks } from '../../engine/executions/request';
import type { EvaluationListener, Evaluator } from './evaluator';
import type { EvalResult } from './result-line';

const MAX_DIAGNOSTIC_BYTES = MIB;

/**
 * Lays an evaluation out in its execution's output: what it prints, as it comes, and then its
 * diagnostics and its value under headings. The record says where each part lies.
 */
class Evaluation implements EvaluationListener {
  private readonly diagnostics: Buffer[] = [];
  private diagnosticBytes = 0;
  private isAtLineStart = true;

  constructor(
    private readonly live: LiveExecution,
    private readonly engine: ProcessListener,
  ) {}

  started(): void {
    this.engine.started();
  }

  printed(bytes: Buffer): void {
    this.engine.output('stdout', bytes);
    this.isAtLineStart = bytes.at(-1) === 0x0a;
  }

  diagnostic(bytes: Buffer): void {
    const room = MAX_DIAGNOSTIC_BYTES - this.diagnosticBytes;
    if (room > 0) this.diagnostics.push(Buffer.from(bytes.subarray(0, room)));
    this.diagnosticBytes += bytes.length;
  }

  hint(text: string): void {
    this.live.amend({ hints: [...this.live.record.hints, { kind: 'eval_state', text }] });
  }

  ended(end: ProcessEnd, result?: EvalResult): void {
    const sections: EvalSections = { printed: { start: 0, end: this.live.record.output_bytes } };
    const dropped = this.diagnosticBytes - MAX_DIAGNOSTIC_BYTES;
    if (dropped > 0) this.diagnostics.push(Buffer.from(`\n[… ${dropped} bytes not kept …]\n`));
    if (this.diagnosticBytes > 0) {
      sections.diagnostics = this.addSection('diagnostics', Buffer.concat(this.diagnostics));
    }
    if (result !== undefined) {
      sections[result.kind] = this.addSection(result.kind, Buffer.from(result.text));
      this.printed(Buffer.from('\n'));
    }
    if (this.live.record.started_at !== undefined) this.live.amend({ sections });
    this.engine.ended(end);
  }

  private addSection(heading: string, body: Buffer): EvalSections['printed'] {
    this.printed(Buffer.from(`${this.isAtLineStart ? '' : '\n'}[${heading}]\n`));
    const start = this.live.record.output_bytes;
    this.printed(body);
    return { start, end: this.live.record.output_bytes };
  }
}

export function evaluationHooks(live: LiveExecution, evaluator: Evaluator): ExecutionHooks {
  return { launcher: (spec, engine) => evaluator.start(spec, new Evaluation(live, engine)) };
}
