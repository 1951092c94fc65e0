import type { Failure } from '@shared/errors';
import type { Execution } from '@shared/execution';

export interface FailureFacts {
  error: Failure;
}

/** The result fields of an execution, less its output. */
export type ExecutionFacts = Pick<
  Execution,
  | ('execution_id' | 'state' | 'ending' | 'exit_code' | 'signal' | 'outcome' | 'diagnostic')
  | ('output_bytes' | 'output_lines' | 'wall_ms' | 'artifact' | 'sandbox' | 'hints' | 'hosts')
  | ('expires_at' | 'event_count' | 'changes')
>;

export interface ObservedFacts extends ExecutionFacts {
  output?: string;
  omitted_bytes: number;
}

export interface EvalFacts extends ObservedFacts {
  value?: string;
  thrown?: string;
  diagnostics?: string;
}

/** A control that is refused still names its execution, where that is the caller's. */
export type ControlFacts =
  ObservedFacts | (FailureFacts & Partial<Pick<Execution, 'execution_id'>>);

export interface ListFacts {
  executions: (ExecutionFacts & Pick<Execution, 'kind' | 'command' | 'description' | 'tty'>)[];
}

export interface PageFacts
  extends Pick<Execution, 'execution_id' | 'state' | 'artifact' | 'output_bytes' | 'output_lines'> {
  output: string;
  offset: number;
  lines: number;
  next_offset?: number;
  next_byte_offset?: number;
  caveats: string[];
}

export interface Match extends Pick<Execution, 'execution_id' | 'artifact'> {
  line: number;
  byte_offset: number;
  text: string;
}

export interface SearchFacts {
  matches: Match[];
  searched: number;
  unreadable: string[];
  truncated: boolean;
}
