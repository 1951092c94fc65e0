import { WatchdeckError } from '@shared/errors';
import {
  describeUnknownTool,
  isToolName,
  type ToolInput,
  type ToolName,
  toolCatalog,
} from '@shared/tools/catalog';
import { withoutEmptyValues } from '@shared/tools/empty-values';
import { validate } from '@shared/validation';
import { logIfInternal } from '../supervisor/base/runtime/log';
import type { FailureFacts } from './facts';
import { formatOf } from './formats';
import { checkInputSize } from './input-size';
import { type FactsOf, tools } from './registry';
import type { Tool, ToolContext, ToolReply } from './tool';

function run<Name extends ToolName>(
  name: Name,
  input: unknown,
  context: ToolContext,
): ToolReply | Promise<ToolReply> {
  checkInputSize(name, input);
  const parsed = validate(toolCatalog[name].input, withoutEmptyValues(input), name);
  const byName: { [Each in ToolName]: Tool<Each, object> } = tools;
  return byName[name](parsed as ToolInput<Name>, context, callTool);
}

function record(tool: string, input: unknown, reply: ToolReply, context: ToolContext): void {
  const { agent, parentEventId } = context;
  if (!reply.transcribed) {
    const error = reply.isError ? reply.facts.error : undefined;
    agent.transcribe({ kind: 'call', tool, error }, parentEventId);
  }
  if (reply.executionId === undefined) return;
  agent.recordCall(reply.executionId, {
    tool,
    input: JSON.stringify(input ?? {}),
    result: reply.text,
    quotes: reply.quotes,
    is_error: reply.isError === true,
  });
}

/** Validates, runs and records one call. Whatever goes wrong becomes its reply. */
export function callTool<Name extends string>(
  name: Name,
  input: unknown,
  context: ToolContext,
): Promise<ToolReply<FactsOf<Name> | FailureFacts>>;
export async function callTool(
  name: string,
  input: unknown,
  context: ToolContext,
): Promise<ToolReply> {
  let reply: ToolReply;
  try {
    context.agent.beginCall();
    if (!isToolName(name)) throw new WatchdeckError('unknown_tool', describeUnknownTool(name));
    reply = await run(name, input, context);
  } catch (cause) {
    logIfInternal(`The tool ${name}`, cause);
    reply = formatOf(name).failure(cause);
  }
  // Output was masked as bytes. Dropping its colours, or drawing its screen, can join a secret.
  reply = context.agent.executions.masker.maskValue(reply);
  try {
    record(name, input, reply, context);
  } catch (cause) {
    // The call has had its effect, so the agent must get the reply.
    logIfInternal(`Recording a call of ${name}`, cause);
  }
  return reply;
}
