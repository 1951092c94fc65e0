import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, toFailure } from '@shared/errors';
import type {
  AgentReport,
  ClientPrompt,
  ClientToolCall,
  GateAnswer,
  PromptAnswer,
} from '@shared/turn';
import type { AgentClient } from '../../gateway/agent-client';

/** A client waits this long for a report at most. The report still goes out when it can. */
const REPORT_PATIENCE_MS = 2000;
/** The supervisor keeps less than this of any text, and takes no request of more than 8 MiB. */
const MAX_TEXT_CHARS = 64 * 1024;

/** What a `TurnLink` needs of a `SupervisorLink`. */
export interface SupervisorAccess {
  connect(): Promise<AgentClient>;
  nextMessage(): Promise<string | undefined>;
  persist<Result>(request: (client: AgentClient) => Promise<Result>): Promise<Result>;
}

function shortened<Value extends object>(value: Value): Value {
  const cut = (field: unknown): unknown =>
    typeof field === 'string' ? field.slice(0, MAX_TEXT_CHARS) : field;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, cut(field)]),
  ) as Value;
}

/** Tells the supervisor of one conversation's turns, in order and through its restarts. */
export class TurnLink {
  private reported: Promise<unknown> = Promise.resolve();

  constructor(private readonly link: SupervisorAccess) {}

  /** Never rejects. Only a prompt starts a supervisor: any other report waits for one. */
  async report(owner: string, report: AgentReport): Promise<void> {
    if (report.kind === 'prompt') this.link.connect().catch(() => {});
    const input = { owner, report: shortened(report) };
    this.reported = this.reported
      .then(() => this.link.persist((client) => client.request('agent.report', input)))
      .catch(() => {});
    await Promise.race([this.reported, sleep(REPORT_PATIENCE_MS, null, { ref: false })]);
  }

  /** Fails closed: a file tool that Watchdeck cannot judge is refused. */
  async gate(owner: string, call: ClientToolCall, signal?: AbortSignal): Promise<GateAnswer> {
    try {
      const client = await this.link.connect();
      await this.reported;
      const input = { owner, call: { ...call, use: shortened(call.use) } };
      return await client.request('agent.beforeTool', input, signal);
    } catch (error) {
      if (call.use.kind === 'fetch') return { verdict: 'pass' };
      const advice = toFailure(error).code === 'disconnected' ? ' Try it again.' : '';
      const reason = `Watchdeck could not check this call, so it did not run. ${messageOf(error)}${advice}`;
      return { verdict: 'deny', reason };
    }
  }

  /** Null where the prompt is left to the terminal. It is asked again after a restart. */
  async ask(
    owner: string,
    prompt: ClientPrompt,
    signal?: AbortSignal,
  ): Promise<PromptAnswer | null> {
    await this.reported;
    const input = { owner, prompt: shortened(prompt) };
    const request = async (client: AgentClient): Promise<PromptAnswer | null> =>
      signal?.aborted ? null : client.request('agent.ask', input, signal);
    return this.link.persist(request).catch(() => null);
  }

  /** Waits for the operator's next message to this agent. */
  nextMessage(): Promise<string | undefined> {
    return this.link.nextMessage();
  }
}
