import { messageOf } from '@shared/errors';
import { ROOT_OWNER } from '@shared/session';
import type { Places } from '../../supervisor/base/runtime/places';
import {
  type CallReader,
  type ClientAdapter,
  conversationKey,
  describeClient,
  type HookCall,
  type Identity,
} from '../clients/adapter';
import { readGuards } from '../clients/guards/read-guards';
import { ADAPTERS } from '../clients/registry';
import { currentFolder } from '../current-folder';
import type { TurnFollower } from '../turns/turn-follower';
import { TurnLink } from '../turns/turn-link';
import { SupervisorLink } from './supervisor-link';

export interface BridgeOptions {
  session?: string;
  /** The id of the `watchdeck launch` that set this bridge up. */
  launch?: string;
  budgetMs?: number;
}

type Meta = Record<string, unknown>;

const MAX_REMEMBERED_WAKE_UPS = 100;
const ANONYMOUS_ROOT: Identity = { owner: ROOT_OWNER };

/** Where one call goes. */
export interface Route {
  link: SupervisorLink;
  owner: string;
}

/** The conversations that one client holds through its bridge, each with a link to its session. */
export class Conversations {
  private readonly adapter: ClientAdapter | undefined;
  private readonly reader: CallReader | undefined;
  private readonly links = new Map<string | undefined, SupervisorLink>();
  private readonly followers = new Map<SupervisorLink, TurnFollower>();
  private readonly woken = new Set<string>();
  /** The latest wake-ups given to the client, which hands each back as a prompt. */
  private sentWakeUps: string[] = [];
  private readonly subAgents = new Map<string, SupervisorLink>();

  constructor(
    private readonly clientName: string,
    private readonly places: Places,
    private readonly options: BridgeOptions,
  ) {
    this.adapter = ADAPTERS.find((adapter) => adapter.mcpName === clientName);
    this.reader = this.adapter?.createCallReader?.(process.env);
  }

  route(meta: Meta): Route {
    const identity = this.reader?.identify(meta) ?? ANONYMOUS_ROOT;
    return { link: this.meet(identity), owner: identity.owner };
  }

  /** For a resource, or the list of them. Undefined where the client does not say who reads. */
  routeReading(meta: Meta, uri?: string): Route | undefined {
    const identity = this.reader ? this.reader.identifyReader(meta, uri) : ANONYMOUS_ROOT;
    return identity && { link: this.linkOf(identity), owner: identity.owner };
  }

  /** Undefined where the call is no hook's. */
  readHook(tool: string, input: unknown, meta: Meta): HookCall | undefined {
    return this.reader?.readHook?.(tool, input, meta);
  }

  /** `input` is the hook's event. A failure of Watchdeck's never holds a prompt up. */
  async answerHook(
    { departed, prompt, agent }: HookCall,
    input: unknown,
    signal: AbortSignal,
  ): Promise<object> {
    if (departed !== undefined) void this.depart(departed);
    if (prompt !== undefined && (await this.isNeedlessWakeUp(prompt))) return prompt.refusal;
    if (agent === undefined || this.adapter === undefined) return {};
    const link = this.meet(agent);
    const follower = this.followers.get(link) ?? this.adapter.followTurns(new TurnLink(link));
    this.followers.set(link, follower);
    return (await follower.answer({ owner: agent.owner, input, signal })) ?? {};
  }

  /** The bridge is ending, so the sub-agents that it served have left. */
  leave(): Promise<unknown> {
    return Promise.all([...this.subAgents.keys()].map((owner) => this.depart(owner)));
  }

  linkOf(identity = ANONYMOUS_ROOT): SupervisorLink {
    const link = this.links.get(identity.conversation) ?? this.createLink(identity);
    this.links.set(identity.conversation, link);
    return link;
  }

  /** From now on a root agent is woken, and a sub-agent's leaving is reported. */
  private meet(identity: Identity): SupervisorLink {
    const { conversation, owner } = identity;
    const link = this.linkOf(identity);
    if (owner !== ROOT_OWNER) this.subAgents.set(owner, link);
    else if (conversation && this.canWake(identity)) this.keepWaking(conversation, link);
    return link;
  }

  /** It waited for the end of a turn, in which the agent may have read its notices. */
  private async isNeedlessWakeUp(prompt: { identity: Identity; text: string }): Promise<boolean> {
    if (!this.sentWakeUps.includes(prompt.text)) return false;
    return !(await this.linkOf(prompt.identity)
      .hasWakingMail()
      .catch(() => true));
  }

  private canWake({ conversation, owner, isHeadless }: Identity): boolean {
    const isReachable = conversation !== undefined && this.adapter?.wake !== undefined;
    return isReachable && owner === ROOT_OWNER && !isHeadless;
  }

  private async depart(owner: string): Promise<void> {
    const link = this.subAgents.get(owner);
    this.subAgents.delete(owner);
    await link?.depart(owner);
  }

  private createLink(identity: Identity): SupervisorLink {
    const { adapter, options } = this;
    const { conversation } = identity;
    const canBeWoken = this.canWake(identity);
    // A launch hands the user's guards over itself.
    const start = { args: [], env: process.env, workspace: currentFolder(), isLaunched: false };
    const carried = adapter && !options.launch ? readGuards(adapter.command, start) : undefined;
    return new SupervisorLink(this.places, {
      guards: carried?.guards,
      session_id: options.session,
      launch: options.launch,
      resume_key: adapter && conversation && conversationKey(adapter, conversation),
      workspace: currentFolder(),
      budget_ms: options.budgetMs,
      follows_turns: options.launch !== undefined && this.reader !== undefined,
      client: adapter
        ? {
            ...describeClient(adapter, { isLaunched: options.launch !== undefined, canBeWoken }),
            not_carried: carried?.notCarried,
          }
        : { name: this.clientName, own_shell: 'unknown', wake: 'wait' },
    });
  }

  private keepWaking(conversation: string, link: SupervisorLink): void {
    const wake = this.adapter?.wake;
    if (wake === undefined || this.woken.has(conversation)) return;
    this.woken.add(conversation);
    const complain = (error: unknown): void =>
      console.error(`watchdeck: the agent could not be woken. ${messageOf(error)}`);
    const relay = async (): Promise<void> => {
      for (;;) {
        const text = await link.nextWakeUp(conversation);
        if (text === undefined) return;
        this.sentWakeUps = [...this.sentWakeUps, text].slice(-MAX_REMEMBERED_WAKE_UPS);
        await wake(conversation, text).catch(complain);
      }
    };
    const ended = new AbortController();
    const relayMessages = async (): Promise<void> => {
      while (!ended.signal.aborted) {
        const text = await link.nextMessage(ended.signal);
        if (text !== undefined) await wake(conversation, text).catch(complain);
      }
    };
    relayMessages().catch(complain);
    relay()
      .catch(complain)
      .finally(() => {
        ended.abort();
        this.woken.delete(conversation);
      });
  }
}
