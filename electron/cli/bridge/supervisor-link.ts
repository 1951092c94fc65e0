import type { ProgressListener, ToolResult } from '@shared/api/agent-api';
import type { CallTerms } from '@shared/client-guards';
import { toFailure, WatchdeckError } from '@shared/errors';
import { AgentClient, type Attachment } from '../../gateway/agent-client';
import { Emitter } from '../../supervisor/base/runtime/emitter';
import type { Places } from '../../supervisor/base/runtime/places';
import { formatOf } from '../../tools/formats';
import { checkInputSize } from '../../tools/input-size';
import { attachAgent } from '../agent-connection';

const REATTACH_MS = 1000;

const MAY_HAVE_RUN =
  'Watchdeck went away during this call, and the call was not sent again. It may have run: a notice on your next result says how it ended. Check its effects before you repeat it.';

export interface Answer {
  result: ToolResult;
  /** Tells the supervisor whether the agent got the result. */
  settle(delivered: boolean): Promise<void>;
}

function failed(tool: string, cause: unknown): Answer {
  const isLost = toFailure(cause).code === 'disconnected';
  const error = isLost ? new WatchdeckError('disconnected', MAY_HAVE_RUN) : cause;
  const { text, facts } = formatOf(tool).failure(error);
  return { result: { text, is_error: true, facts: { ...facts } }, settle: async () => {} };
}

/** A client's hold on its session. It reconnects by itself, and never sends a call twice. */
export class SupervisorLink {
  /** It has followed its launch to another session. Gives the id of the one that it left. */
  readonly moved = new Emitter<string>();
  /** It has a new connection. */
  readonly attached = new Emitter<AgentClient>();
  private sessionId: string | undefined;
  private client: AgentClient | undefined;
  private attaching: Promise<AgentClient> | undefined;
  private isClosed = false;

  constructor(
    private readonly places: Places,
    private attachment: Attachment,
  ) {}

  /** Absent until something has needed the session, and while the supervisor is away. */
  get current(): AgentClient | undefined {
    return this.client;
  }

  /** Starts a supervisor where none runs. */
  async connect(): Promise<AgentClient> {
    // A quiet attempt may be under way, and its failure says nothing about this one.
    await this.attaching?.catch(() => {});
    return this.client ?? this.attach(attachAgent);
  }

  async call(
    call: { tool: string; input: unknown; owner: string; terms?: CallTerms },
    signal: AbortSignal,
    report?: ProgressListener,
  ): Promise<Answer> {
    try {
      // Merely parsing a huge input would hold up the supervisor, and with it every session.
      checkInputSize(call.tool, call.input);
      const client = this.client ?? (await this.connect());
      signal.throwIfAborted();
      const result = await client.call(call, signal, report);
      return { result, settle: (delivered) => client.acknowledge(result.receipt, delivered) };
    } catch (error) {
      return failed(call.tool, error);
    }
  }

  /** Where this fails, the sub-agent's mail stays in its own mailbox. */
  async depart(owner: string): Promise<void> {
    await this.client?.request('agent.depart', { owner }).catch(() => {});
  }

  async hasWakingMail(): Promise<boolean> {
    return (await this.connect()).request('agent.hasWakingMail', {});
  }

  /** Undefined once another listens instead. */
  async nextWakeUp(listener: string): Promise<string | undefined> {
    const text = await this.persist((client) => client.request('agent.nextWakeUp', { listener }));
    return text ?? undefined;
  }

  /** The operator's next message to the agent. Undefined where the wait was cut short. */
  async nextMessage(signal?: AbortSignal): Promise<string | undefined> {
    const text = await this.persist(async (client) =>
      signal?.aborted ? null : client.request('agent.nextMessage', {}, signal),
    );
    return text ?? undefined;
  }

  /** For a request that may be repeated. It waits through restarts, and starts no supervisor. */
  async persist<Result>(request: (client: AgentClient) => Promise<Result>): Promise<Result> {
    for (;;) {
      const client = this.client ?? (await this.nextClient());
      try {
        return await request(client);
      } catch (error) {
        if (toFailure(error).code !== 'disconnected') throw error;
      }
    }
  }

  close(): void {
    this.isClosed = true;
    this.client?.channel.close();
  }

  private nextClient(): Promise<AgentClient> {
    return new Promise((resolve) => {
      const stopListening = this.attached.on((client) => {
        stopListening();
        resolve(client);
      });
      if (!this.isClosed) this.attach(AgentClient.attach).catch(() => this.reattachQuietly());
    });
  }

  private attach(connect: typeof attachAgent): Promise<AgentClient> {
    this.attaching ??= connect(this.places, this.attachment)
      .then((client) => this.adopt(client))
      .finally(() => {
        this.attaching = undefined;
      });
    return this.attaching;
  }

  private adopt(client: AgentClient): AgentClient {
    const { launch, resume_key } = this.attachment;
    const followsLaunch = launch !== undefined && resume_key === undefined;
    // Any other link keeps its session, and on its return does not draw the launch back there.
    if (!followsLaunch) {
      this.attachment = { ...this.attachment, session_id: client.session.id, launch: undefined };
    }
    this.client = client;
    client.channel.closed.on(() => {
      this.client = undefined;
      this.reattachQuietly();
    });
    if (this.isClosed) client.channel.close();
    else this.announce(client);
    return client;
  }

  private announce(client: AgentClient): void {
    const left = this.sessionId;
    this.sessionId = client.session.id;
    this.attached.emit(client);
    if (left !== undefined && left !== this.sessionId) this.moved.emit(left);
  }

  /** Returns to a restarted supervisor while the agent is idle, but starts none. */
  private reattachQuietly(): void {
    const attempt = (): void => {
      if (this.client !== undefined || this.isClosed) return;
      this.attach(AgentClient.attach).catch(() => this.reattachQuietly());
    };
    setTimeout(attempt, REATTACH_MS).unref();
  }
}
