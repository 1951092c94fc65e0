import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { RESULT_META_KEY } from '@shared/api/agent-api';
import { WatchdeckError } from '@shared/errors';
import { endingSchema, executionStateSchema, outcomeSchema } from '@shared/execution';
import { z } from 'zod';
import { builtFile, productVersion } from '../../supervisor/base/runtime/installation';

const factsSchema = z.object({
  execution_id: z.string().optional(),
  state: executionStateSchema.optional(),
  ending: endingSchema.optional(),
  outcome: outcomeSchema.optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
});
type Facts = z.infer<typeof factsSchema>;

/** A scripted agent. It attaches as any other does, through `watchdeck mcp`. */
export class DemoAgent {
  private readonly client = new Client({ name: 'Demo agent', version: productVersion() });
  /** Once the operator or a shutdown has stopped one command, the rest of the script is dropped. */
  private wasStopped = false;

  async attach(sessionId: string, workspace: string): Promise<void> {
    await this.client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [builtFile('cli.cjs'), 'mcp', '--session', sessionId],
        cwd: workspace,
        env: process.env as Record<string, string>,
      }),
    );
  }

  /** Starts an execution and leaves it running. One that the operator denies has finished. */
  async start(tool: 'Bash' | 'Monitor', input: Record<string, unknown>): Promise<Facts> {
    const facts = await this.call(tool, input);
    if (facts.error !== undefined && facts.execution_id === undefined) {
      throw new WatchdeckError(facts.error.code, facts.error.message);
    }
    return facts;
  }

  /** Runs a command to its end, however long the operator takes. Says whether it succeeded. */
  async run(input: Record<string, unknown>): Promise<boolean> {
    if (this.wasStopped) return false;
    let facts = await this.start('Bash', input);
    while (facts.state !== undefined && facts.state !== 'finished') {
      facts = await this.call('WriteStdin', { execution_id: facts.execution_id });
    }
    this.wasStopped = facts.ending !== 'exited' && facts.ending !== 'denied';
    return facts.outcome === 'success';
  }

  detach(): Promise<void> {
    return this.client.close();
  }

  private async call(name: string, input: Record<string, unknown>): Promise<Facts> {
    const result = await this.client.callTool({ name, arguments: input });
    return factsSchema.parse(result._meta?.[RESULT_META_KEY]);
  }
}
