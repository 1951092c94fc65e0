import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { endingSchema, executionStateSchema, outcomeSchema } from '@shared/execution';
import type { Session } from '@shared/session';
import { z } from 'zod';
import { AgentClient } from '../../gateway/agent-client';
import { resolvePlaces } from '../../supervisor/base/runtime/places';

const factsSchema = z.object({
  execution_id: z.string().optional(),
  state: executionStateSchema.optional(),
  ending: endingSchema.optional(),
  outcome: outcomeSchema.optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
});
type Facts = z.infer<typeof factsSchema>;

/** A scripted agent. It tells the supervisor what a real client's bridge and hooks would. */
export class DemoAgent {
  /** Once the operator or a shutdown has stopped one command, the rest of the script is dropped. */
  private wasStopped = false;

  private constructor(private readonly client: AgentClient) {}

  static async attach({ id, workspace }: Session): Promise<DemoAgent> {
    const client = { name: 'Demo agent', own_shell: 'off', wake: 'wait' } as const;
    return new DemoAgent(
      await AgentClient.attach(resolvePlaces(), { session_id: id, workspace, client }),
    );
  }

  async beginTurn(prompt: string): Promise<void> {
    await this.client.request('agent.report', { report: { kind: 'prompt', text: prompt } });
  }

  async endTurn(message: string): Promise<void> {
    await this.client.request('agent.report', { report: { kind: 'turn_end', message } });
  }

  /** Waits for the operator. Undefined where they decline to answer. */
  async ask(text: string, ...labels: string[]): Promise<string | undefined> {
    const questions = [{ text, options: labels.map((label) => ({ label })) }];
    const answer = await this.client.request('agent.ask', {
      prompt: { kind: 'question', text, questions },
    });
    return answer?.verb === 'answer' ? answer.answers[0] : undefined;
  }

  /** Replaces a file of the workspace, as a client's own file tool would. */
  async edit(path: string, content: string): Promise<void> {
    const call = { call_id: path, tool: 'Write', use: { kind: 'edit' as const, paths: [path] } };
    const { verdict } = await this.client.request('agent.beforeTool', { call });
    if (verdict === 'deny') return;
    await writeFile(join(this.client.session.workspace, path), content);
    await this.client.request('agent.report', { report: { kind: 'tool_end', call_id: path } });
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

  detach(): void {
    this.client.channel.close();
  }

  private async call(tool: string, input: Record<string, unknown>): Promise<Facts> {
    const { facts, receipt } = await this.client.request('agent.call', { tool, input });
    await this.client.acknowledge(receipt, true);
    return factsSchema.parse(facts);
  }
}
