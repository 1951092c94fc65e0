import type { ToolName } from '@shared/tools/catalog';
import { bash } from './bash';
import { listExecutions } from './list-executions';
import { stopExecution } from './stop-execution';
import type { Tool } from './tool';
import { writeStdin } from './write-stdin';

export const tools: { [Name in ToolName]: Tool<Name> } = {
  Bash: bash,
  ListExecutions: listExecutions,
  StopExecution: stopExecution,
  WriteStdin: writeStdin,
};
