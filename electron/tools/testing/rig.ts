import { writeFileSync } from 'node:fs';
import type { InputOf, MethodName } from '@shared/api/operator-api';
import { onTestFinished } from 'vitest';
import { AgentClient } from '../../gateway/agent-client';
import { type Service, startService } from '../../gateway/service';
import { configPath } from '../../supervisor/base/config/config-path';
import type { Resolver } from '../../supervisor/base/runtime/addresses';
import type { Clock } from '../../supervisor/base/runtime/clock';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { createScratch } from '../../supervisor/testing/scratch';
import { waitFor } from '../../supervisor/testing/wait-for';

export interface RigOptions {
  clock?: Clock;
  resolver?: Resolver;
  /** The text of `config.yml`. */
  config?: string;
}

/** A real supervisor in the test's own process, where its clock can be replaced. */
export class Rig {
  readonly scratch = createScratch();
  readonly places = resolvePlaces(this.scratch.env);
  service: Service;
  client: AgentClient;
  sessionId: string | undefined;

  private constructor(private readonly options: RigOptions) {}

  /** Ends with the test. */
  static async start(options: RigOptions = {}): Promise<Rig> {
    const rig = new Rig(options);
    if (options.config !== undefined) writeFileSync(configPath(rig.places), options.config);
    await rig.open();
    onTestFinished(async () => {
      const { executions } = rig.supervisor;
      await executions.stopAll(executions.allLive(), 'The test is over.');
      await rig.service.stop('signal');
      rig.scratch.remove();
    });
    return rig;
  }

  get supervisor() {
    return this.service.supervisor;
  }

  async restart(): Promise<void> {
    await this.service.stop('signal');
    await this.open();
  }

  /** Makes further calls in this session, or in a new one. */
  async attach(sessionId?: string): Promise<void> {
    const attachment = { workspace: this.scratch.workspace, session_id: sessionId };
    this.client = await AgentClient.attach(this.places, attachment);
    this.sessionId = this.client.session.id;
  }

  /** Calls a tool and acknowledges the result, as the bridge does. */
  async call(
    tool: string,
    input: object = {},
    options: { owner?: string; signal?: AbortSignal } = {},
  ) {
    const { owner, signal } = options;
    const result = await this.client.request('agent.call', { tool, input, owner }, signal);
    await this.client.acknowledge(result.receipt, true);
    return { ...result.facts, text: result.text, isError: result.is_error } as Record<string, any>;
  }

  bash(command: string, input: object = {}) {
    return this.call('Bash', { command, yield_time_ms: 30_000, ...input });
  }

  async operator<Name extends MethodName>(name: Name, input: InputOf<Name>) {
    const link = this.service.link();
    return link.call(name, input).finally(() => link.close());
  }

  nextCard() {
    return waitFor(() => this.supervisor.approvals.inbox.list()[0]);
  }

  finished(executionId: string) {
    const { executions } = this.supervisor;
    return executions.live(executionId)?.finished ?? Promise.resolve(executions.get(executionId));
  }

  private async open(): Promise<void> {
    const { places, scratch } = this;
    this.service = await startService({
      places,
      env: scratch.env,
      clock: this.options.clock,
      resolver: this.options.resolver,
      hasWindow: false,
    });
    await this.attach(this.sessionId);
  }
}
