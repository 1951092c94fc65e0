import type { ToolResult } from '@shared/api/agent-api';
import { toFailure } from '@shared/errors';
import { AgentClient, type Attachment } from '../../gateway/agent-client';
import type { Places } from '../../supervisor/runtime/places';
import { attachAgent } from '../connections';

const REATTACH_MS = 1000;

const MAY_HAVE_RUN =
  'Watchdeck went away during this call, and the call was not sent again. It may have run: a notice on your next result says how it ended. Check its effects before you repeat it.';

export interface Answer {
  result: ToolResult;
  /** Tells the supervisor whether the agent got the result. */
  settle(delivered: boolean): Promise<void>;
}

function failed(cause: unknown): Answer {
  const failure = toFailure(cause);
  const error = failure.code === 'disconnected' ? { ...failure, message: MAY_HAVE_RUN } : failure;
  const text = `Error (${error.code}): ${error.message}`;
  return { result: { text, is_error: true, facts: { error } }, settle: async () => {} };
}

/** The bridge's hold on its session. It reconnects by itself, and never sends a call twice. */
export class SupervisorLink {
  private client: AgentClient | undefined;
  private attaching: Promise<AgentClient> | undefined;
  private sessionId: string | undefined;

  constructor(
    private readonly places: Places,
    private readonly attachment: () => Attachment,
  ) {}

  /** Starts a supervisor where none runs. */
  async connect(): Promise<AgentClient> {
    // A quiet attempt may be under way, and its failure says nothing about this one.
    await this.attaching?.catch(() => {});
    return this.client ?? this.attach(attachAgent);
  }

  async call(
    call: { tool: string; input: unknown; owner?: string },
    signal: AbortSignal,
  ): Promise<Answer> {
    try {
      const client = this.client ?? (await this.connect());
      signal.throwIfAborted();
      const result = await client.request('agent.call', call, signal);
      return { result, settle: (delivered) => client.acknowledge(result.receipt, delivered) };
    } catch (error) {
      return failed(error);
    }
  }

  private attach(connect: typeof attachAgent): Promise<AgentClient> {
    const attachment = this.attachment();
    this.attaching ??= connect(this.places, {
      ...attachment,
      session_id: this.sessionId ?? attachment.session_id,
    })
      .then((client) => this.adopt(client))
      .finally(() => {
        this.attaching = undefined;
      });
    return this.attaching;
  }

  private adopt(client: AgentClient): AgentClient {
    this.client = client;
    this.sessionId = client.session.id;
    client.channel.closed.on(() => {
      this.client = undefined;
      this.reattachQuietly();
    });
    return client;
  }

  /** Returns to a restarted supervisor while the agent is idle, but starts none. */
  private reattachQuietly(): void {
    const attempt = (): void => {
      if (this.client === undefined)
        this.attach(AgentClient.attach).catch(() => this.reattachQuietly());
    };
    setTimeout(attempt, REATTACH_MS).unref();
  }
}
