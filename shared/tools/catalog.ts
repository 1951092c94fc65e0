import type { z } from 'zod';
import { batchTool } from './batch-tool';
import { evalTool } from './eval-tool';
import { executionTools } from './execution-tools';
import { outputTools } from './output-tools';
import { remindTool } from './remind-tool';
import { shellTool } from './shell-tool';
import { watchingTools } from './watching-tools';

/** Every tool that an agent can call: what it reads about each, and what each accepts. */
export const toolCatalog = {
  ...executionTools,
  ...watchingTools,
  ...evalTool,
  ...outputTools,
  ...batchTool,
  ...shellTool,
  ...remindTool,
};

export type ToolName = keyof typeof toolCatalog;
export type ToolInput<Name extends ToolName> = z.output<(typeof toolCatalog)[Name]['input']>;

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(toolCatalog, name);
}

export function describeUnknownTool(name: string): string {
  const known = Object.keys(toolCatalog).join(', ');
  return `There is no tool "${name.slice(0, 200)}". Use one of: ${known}.`;
}
