import { text as readText } from 'node:stream/consumers';
import type { ToolResult } from '@shared/api/agent-api';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Command } from 'commander';
import type { AgentClient } from '../../gateway/agent-client';
import { checkInputSize } from '../../tools/input-size';
import { asAgent, type SessionOption, sessionOption } from '../agent-connection';
import { type JsonOption, jsonOption, report } from '../report';

async function parseInput(argument: string): Promise<unknown> {
  const json = argument === '-' ? await readText(process.stdin) : argument;
  try {
    return JSON.parse(json);
  } catch (error) {
    const message = `The input is not JSON: ${messageOf(error)}. Pass an object, such as '{"command":"ls"}'.`;
    throw new WatchdeckError('invalid_input', message);
  }
}

/** The status is 1 only where the call was not carried out. */
export async function printResult(
  client: AgentClient,
  result: ToolResult,
  options: JsonOption,
): Promise<void> {
  report(options, result.facts, () => result.text);
  await client.acknowledge(result.receipt, true);
  if (result.is_error) process.exitCode = 1;
}

export function registerCall(program: Command): void {
  program
    .command('call')
    .description('call any tool, for an agent without MCP')
    .argument('<tool>')
    .argument('[json]', "the tool's input, or - to read it from stdin", '{}')
    .addOption(sessionOption())
    .addOption(jsonOption())
    .action(async (tool: string, json: string, options: SessionOption & JsonOption) => {
      const input = await parseInput(json);
      // Merely parsing a huge input would hold up the supervisor, and with it every session.
      checkInputSize(tool, input);
      await asAgent(options, async (client) =>
        printResult(client, await client.request('agent.call', { tool, input }), options),
      );
    });
}
