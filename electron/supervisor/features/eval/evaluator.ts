import type { LaunchSpec, ProcessEnd, RunningProcess } from '../../base/process/launch-spec';
import type { Program } from '../../engine/executions/request';
import type { EvalResult } from './result-line';

/** Hears one evaluation. As with a process, it is called only after `start` has returned. */
export interface EvaluationListener {
  started(): void;
  printed(bytes: Buffer): void;
  diagnostic(bytes: Buffer): void;
  /** Something that the agent should know about the evaluator's state. */
  hint(text: string): void;
  ended(end: ProcessEnd, result?: EvalResult): void;
}

/** One language in one mode, ready to evaluate one expression. */
export interface Evaluator {
  program: Program;
  start(spec: LaunchSpec, listener: EvaluationListener): RunningProcess;
}

/** How an evaluation ends where its evaluator lives on: as a batch process would have. */
export function endFor(result: EvalResult): ProcessEnd {
  return { kind: 'exited', code: result.kind === 'value' ? 0 : 1, leftovers: 0 };
}
