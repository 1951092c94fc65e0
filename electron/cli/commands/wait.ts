import type { Command } from 'commander';
import type { AgentClient } from '../../gateway/agent-client';
import { asAgent, type SessionOption, sessionOption } from '../agent-connection';
import { wholeNumber } from '../number-options';
import { type JsonOption, jsonOption } from '../report';
import { printResult } from './call';

interface WaitOptions extends SessionOption, JsonOption {
  timeoutMs?: number;
}

/** One `Wait` ends with the connection's budget, so a longer wait is a row of them. */
async function waitForMail(client: AgentClient, options: WaitOptions): Promise<void> {
  const deadline = Date.now() + (options.timeoutMs ?? Number.MAX_SAFE_INTEGER);
  for (;;) {
    const input = { timeout_ms: Math.max(0, deadline - Date.now()) };
    const result = await client.request('agent.call', { tool: 'Wait', input });
    if (result.facts.timed_out !== true || Date.now() >= deadline) {
      return printResult(client, result, options);
    }
    // Notices that only ride along go back, and come with the result that is printed.
    await client.acknowledge(result.receipt, false);
  }
}

export function registerWait(program: Command): void {
  program
    .command('wait')
    .description("wait for an agent's mail and print it, for an agent without MCP")
    .option('--timeout-ms <ms>', 'give up after this long, which is no error', wholeNumber)
    .addOption(sessionOption())
    .addOption(jsonOption())
    .action((options: WaitOptions) => asAgent(options, (client) => waitForMail(client, options)));
}
