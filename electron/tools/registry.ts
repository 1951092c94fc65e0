import type { ToolName } from '@shared/tools/catalog';
import { bash } from './bash';
import { evaluate } from './eval';
import { inspect } from './inspect';
import { listExecutions } from './list-executions';
import { monitor } from './monitor';
import { readOutput } from './read-output';
import { remind } from './remind';
import { searchOwnOutput } from './search-output';
import { shell } from './shell/shell';
import { stopExecution } from './stop-execution';
import type { Tool } from './tool';
import { toolCall } from './tool-call';
import { wait } from './wait';
import { writeStdin } from './write-stdin';

export const tools = {
  Bash: bash,
  Eval: evaluate,
  Inspect: inspect,
  ListExecutions: listExecutions,
  Monitor: monitor,
  ReadOutput: readOutput,
  SearchOutput: searchOwnOutput,
  Remind: remind,
  shell,
  StopExecution: stopExecution,
  ToolCall: toolCall,
  Wait: wait,
  WriteStdin: writeStdin,
} satisfies { [Name in ToolName]: Tool<Name, object> };

/** What a call of the named tool gives a program, where it succeeds. */
export type FactsOf<Name> = Name extends ToolName
  ? Awaited<ReturnType<(typeof tools)[Name]>>['facts']
  : object;
