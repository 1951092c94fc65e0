import type { ToolName } from './catalog';

/** MCP's hints, by which a client decides what a plan mode may call, and what runs in parallel. */
export interface ToolAnnotations {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  openWorldHint?: boolean;
}

const READS = { readOnlyHint: true };
/** A tool that is not read-only counts as destructive and open to the world, unless it says not. */
const RUNS = { readOnlyHint: false };

export const toolAnnotations: Record<ToolName, ToolAnnotations> = {
  Bash: RUNS,
  Eval: RUNS,
  Inspect: READS,
  ListExecutions: READS,
  Monitor: RUNS,
  ReadOutput: READS,
  Remind: { destructiveHint: false },
  SearchOutput: READS,
  shell: RUNS,
  StopExecution: { openWorldHint: false },
  ToolCall: RUNS,
  Wait: READS,
  WriteStdin: RUNS,
};
