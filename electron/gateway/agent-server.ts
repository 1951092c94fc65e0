import { agentApi, type ToolResult } from '@shared/api/agent-api';
import type { ConfinedLaunch } from '@shared/api/confined-client';
import { WatchdeckError } from '@shared/errors';
import { DEFAULT_CALL_BUDGET_MS, RESULT_OUTPUT_BYTES } from '@shared/limits';
import { type Client, ROOT_OWNER, type Session } from '@shared/session';
import type { z } from 'zod';
import type { Caller } from '../supervisor/base/runtime/caller';
import { watchPlanSchema } from '../supervisor/engine/sandbox/watch-plan';
import type { ConnectionFace } from '../supervisor/faces/connection-face';
import { callTool } from '../tools/call-tool';
import { type Delivery, deliver } from '../tools/delivery';
import type { ToolContext } from '../tools/tool';
import { readArtifact } from './artifacts';
import { dispatcher } from './rpc/api';
import { type Channel, disconnected } from './rpc/channel';
import { checkProtocol, NOTIFICATIONS } from './rpc/protocol';
import { StreamedRun } from './streamed-run';

type Input<Name extends keyof typeof agentApi> = z.output<(typeof agentApi)[Name]['input']>;

/** A shutdown cuts a wait short, and its caller must come back afterwards. */
async function unlessCutShort<Result>(
  wait: Promise<Result | null | undefined>,
  signal: AbortSignal,
): Promise<Result | null> {
  const result = (await wait) ?? null;
  if (result === null && signal.aborted) throw disconnected();
  return result;
}

/** What the launch has said of the client's guards is not the client's to change. */
function confinedClient({ name, own_shell, wake }: Client): Client {
  return { name, own_shell, wake, confined: true };
}

/** One connection to the agent socket. */
class AgentConnection {
  private sessionId: string | undefined;
  private launchId: string | undefined;
  /** Present where the peer is inside a confined client's sandbox. */
  private confinedTo: ConfinedLaunch | undefined;
  private budgetMs = DEFAULT_CALL_BUDGET_MS;
  private readonly unacknowledged = new Map<number, Delivery>();
  private lastReceipt = 0;

  constructor(
    private readonly channel: Channel,
    private readonly face: ConnectionFace,
  ) {
    channel.closed.on(() => {
      for (const receipt of [...this.unacknowledged.keys()]) this.acknowledge(receipt, false);
    });
  }

  confine(launch: ConfinedLaunch): null {
    if (this.confinedTo !== undefined || this.sessionId !== undefined) {
      throw new WatchdeckError('already_attached', 'This connection is bound already.');
    }
    this.confinedTo = launch;
    return null;
  }

  describeBoundary({ mounts, watch }: Input<'agent.describeBoundary'>): null {
    const { launchId } = this;
    if (launchId === undefined || this.confinedTo !== undefined) {
      throw new WatchdeckError('invalid_input', "Only a launch describes its client's sandbox.");
    }
    const { sessionId } = this.caller(ROOT_OWNER);
    const boundary = { launchId, sessionId, mounts, watch: watchPlanSchema.parse(watch) };
    this.channel.closed.on(this.face.clientBoundaries.add(boundary));
    return null;
  }

  attach(input: Input<'agent.attach'>): Session {
    checkProtocol(input.protocol);
    if (this.sessionId !== undefined) {
      const message = 'This connection is bound to its session. Open another for another session.';
      throw new WatchdeckError('already_attached', message);
    }
    const { face, confinedTo } = this;
    const launchKey = input.launch && `launch:${input.launch}`;
    const arrival = {
      sessionId: input.session_id,
      workspace: input.workspace,
      resumeKey: input.resume_key,
      launchKey,
      sharesSession: input.shares_session,
      environment: input.environment,
      guards: input.guards,
      isClient: input.client !== undefined,
    };
    const { id } = face.admit(arrival, confinedTo);
    if (launchKey !== undefined && input.resume_key === undefined) this.follow(launchKey);
    this.sessionId = id;
    this.launchId = input.launch;
    this.budgetMs = input.budget_ms ?? DEFAULT_CALL_BUDGET_MS;
    const client = input.client && confinedTo ? confinedClient(input.client) : input.client;
    if (input.follows_turns) this.channel.closed.on(face.agents.bridges.arrive(id));
    if (client !== undefined) this.channel.closed.on(face.presence.arrive(id, client));
    return face.sessions.get(id);
  }

  caller(owner: string): Caller {
    if (this.sessionId !== undefined) return { sessionId: this.sessionId, owner };
    throw new WatchdeckError('not_attached', 'This connection has no session. Call agent.attach.');
  }

  context(owner: string, signal: AbortSignal): ToolContext {
    const { clock } = this.face;
    return {
      agent: this.face.agent(this.caller(owner)),
      call: { clock, deadline: clock.now() + this.budgetMs, signal },
      outputBytes: RESULT_OUTPUT_BYTES,
    };
  }

  async call(
    { tool, input, owner, terms, progress_id }: Input<'agent.call'>,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const report = (message: string, is_waiting: boolean): void => {
      if (progress_id === undefined) return;
      void this.channel.notify(NOTIFICATIONS.callProgress, { progress_id, message, is_waiting });
    };
    const context = { ...this.context(owner, signal), terms, report };
    const reply = await this.face.duringCall(context.agent.caller, input, () =>
      callTool(tool, input, context),
    );
    // Nobody reads the answer to a cancelled call, so no mail rides on it.
    if (signal.aborted) {
      return { text: reply.text, is_error: reply.isError === true, facts: { ...reply.facts } };
    }
    const delivery = deliver(tool, reply, context);
    if (delivery.settle === undefined) return delivery.result;
    this.lastReceipt += 1;
    this.unacknowledged.set(this.lastReceipt, delivery);
    return { ...delivery.result, receipt: this.lastReceipt };
  }

  acknowledge(receipt: number, delivered: boolean): null {
    this.unacknowledged.get(receipt)?.settle?.(delivered);
    this.unacknowledged.delete(receipt);
    return null;
  }

  depart(owner: string): null {
    this.face.depart(this.caller(owner));
    return null;
  }

  async nextWakeUp(listener: string, signal: AbortSignal): Promise<string | null> {
    const { sessionId } = this.caller(ROOT_OWNER);
    return unlessCutShort(this.face.wakeUps.next(sessionId, listener, signal), signal);
  }

  /** A connection keeps its session for good, so it ends when its launch moves, and comes again. */
  private follow(launchKey: string): void {
    const { channel, face } = this;
    channel.closed.on(face.launchMoved.on((moved) => moved === launchKey && channel.close()));
  }
}

export function serveAgent(channel: Channel, face: ConnectionFace): void {
  const connection = new AgentConnection(channel, face);
  const run = new StreamedRun(channel, face);
  const { agents } = face;
  channel.serve(
    dispatcher(agentApi, {
      'agent.confine': (launch) => connection.confine(launch),
      'agent.describeBoundary': (input) => connection.describeBoundary(input),
      'agent.attach': (input) => connection.attach(input),
      'agent.call': (input, signal) => connection.call(input, signal),
      'agent.acknowledge': ({ receipt, delivered }) => connection.acknowledge(receipt, delivered),
      'agent.listArtifacts': ({ owner }) => face.listArtifacts(connection.caller(owner)),
      'agent.readArtifact': ({ owner, page }, signal) =>
        readArtifact(page, connection.context(owner, signal)),
      'agent.depart': ({ owner }) => connection.depart(owner),
      'agent.nextWakeUp': ({ listener }, signal) => connection.nextWakeUp(listener, signal),
      'agent.hasWakingMail': () => face.mailbox.hasWakingMail(connection.caller(ROOT_OWNER)),
      'agent.report': ({ owner, report }) =>
        agents.report(connection.caller(owner), report).then(() => null),
      'agent.beforeTool': ({ owner, call }, signal) =>
        agents.beforeTool(connection.caller(owner), call, signal),
      'agent.ask': ({ owner, prompt }, signal) =>
        unlessCutShort(agents.ask(connection.caller(owner), prompt, signal), signal),
      'agent.nextMessage': (_input, signal) =>
        unlessCutShort(face.messages.next(connection.caller(ROOT_OWNER).sessionId, signal), signal),
      'agent.run': ({ command, workdir }, signal) =>
        run.start(connection.caller(ROOT_OWNER), command, signal, workdir),
      'agent.interruptRun': () => run.interrupt(),
    }),
  );
}
