import type { agentApi, CallProgress, ProgressListener } from '@shared/api/agent-api';
import type { Session } from '@shared/session';
import type { z } from 'zod';
import type { Places } from '../supervisor/base/runtime/places';
import { Channel } from './rpc/channel';
import { MAX_ANSWER_BYTES, NOTIFICATIONS, PROTOCOL_VERSION } from './rpc/protocol';
import { connectSocket } from './rpc/sockets';

type AgentMethod = keyof typeof agentApi;
type AgentInput<Name extends AgentMethod> = z.input<(typeof agentApi)[Name]['input']>;
type AgentOutput<Name extends AgentMethod> = z.output<(typeof agentApi)[Name]['output']>;

export type Attachment = Omit<AgentInput<'agent.attach'>, 'protocol'>;

/** A connection to the agent socket, bound to one session. */
export class AgentClient {
  private readonly progressListeners = new Map<number, ProgressListener>();
  private lastProgressId = 0;

  private constructor(
    readonly channel: Channel,
    readonly session: Session,
  ) {
    channel.onNotification(NOTIFICATIONS.callProgress, (payload) => {
      const { progress_id, message, is_waiting } = payload as CallProgress;
      this.progressListeners.get(progress_id)?.(message, is_waiting);
    });
  }

  static async attach(places: Places, attachment: Attachment): Promise<AgentClient> {
    const socket = await connectSocket(places.agentSocket);
    const channel = new Channel(socket, socket, MAX_ANSWER_BYTES);
    try {
      const input = { ...attachment, protocol: PROTOCOL_VERSION };
      return new AgentClient(channel, (await channel.request('agent.attach', input)) as Session);
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  request<Name extends AgentMethod>(
    name: Name,
    input: AgentInput<Name>,
    signal?: AbortSignal,
  ): Promise<AgentOutput<Name>> {
    return this.channel.request(name, input, signal) as Promise<AgentOutput<Name>>;
  }

  /** Calls a tool. `report` hears when the call starts and stops waiting on a card. */
  call(
    call: AgentInput<'agent.call'>,
    signal: AbortSignal,
    report: ProgressListener = () => {},
  ): Promise<AgentOutput<'agent.call'>> {
    this.lastProgressId += 1;
    const progress_id = this.lastProgressId;
    this.progressListeners.set(progress_id, report);
    return this.request('agent.call', { ...call, progress_id }, signal).finally(() =>
      this.progressListeners.delete(progress_id),
    );
  }

  /** Where this fails the supervisor keeps the notices, and sends them again. */
  async acknowledge(receipt: number | undefined, delivered: boolean): Promise<void> {
    if (receipt === undefined) return;
    await this.request('agent.acknowledge', { receipt, delivered }).catch(() => {});
  }
}
