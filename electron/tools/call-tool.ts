import { failureSchema, WatchdeckError } from '@shared/errors';
import { isToolName, type ToolInput, type ToolName, toolCatalog } from '@shared/tools/catalog';
import { withoutEmptyValues } from '@shared/tools/empty-values';
import { validate } from '@shared/validation';
import { logIfInternal } from '../supervisor/base/runtime/log';
import { errorReply } from './error-reply';
import { tools } from './registry';
import { shellErrorReply } from './shell/json-reply';
import type { ToolContext, ToolReply } from './tool';

function run<Name extends ToolName>(
  name: Name,
  input: unknown,
  context: ToolContext,
): ToolReply | Promise<ToolReply> {
  const parsed = validate(toolCatalog[name].input, withoutEmptyValues(input), name);
  return tools[name](parsed as ToolInput<Name>, context, callTool);
}

function record(tool: string, input: unknown, reply: ToolReply, context: ToolContext): void {
  const { supervisor, caller, parentEventId } = context;
  if (!reply.transcribed) {
    const error = reply.isError ? failureSchema.safeParse(reply.facts.error).data : undefined;
    supervisor.transcript.append(caller, { kind: 'call', tool, error }, parentEventId);
  }
  if (reply.executionId === undefined) return;
  supervisor.transcript.addToolRecord(reply.executionId, {
    owner: caller.owner,
    tool,
    input: JSON.stringify(input ?? {}),
    result: reply.text,
    is_error: reply.isError === true,
  });
}

/** Validates, runs and records one call. Whatever goes wrong becomes its reply. */
export async function callTool(
  name: string,
  input: unknown,
  context: ToolContext,
): Promise<ToolReply> {
  const { sessions, mailbox, services } = context.supervisor;
  let reply: ToolReply;
  try {
    sessions.touch(context.caller);
    mailbox.rejoin(context.caller);
    if (!isToolName(name)) {
      const known = Object.keys(toolCatalog).join(', ');
      throw new WatchdeckError('unknown_tool', `There is no tool "${name}". Use one of: ${known}.`);
    }
    reply = await run(name, input, context);
  } catch (cause) {
    logIfInternal(`The tool ${name}`, cause);
    reply = name === 'shell' ? shellErrorReply(cause) : errorReply(cause);
  }
  try {
    services.database.attempt(() => record(name, input, reply, context));
  } catch (cause) {
    // The call has had its effect, so the agent must get the reply.
    logIfInternal(`Recording a call of ${name}`, cause);
  }
  return reply;
}
