import type { ArtifactEntry } from '@shared/api/agent-api';
import type { ConfinedLaunch } from '@shared/api/confined-client';
import type { Execution } from '@shared/execution';
import type { Session } from '@shared/session';
import { type Caller, isSameCaller, ownerOf } from '../base/runtime/caller';
import type { Clock } from '../base/runtime/clock';
import { interrupt } from '../engine/executions/controls';
import type { Supervisor } from '../supervisor';
import { AgentFace } from './agent-face';
import type { Part } from './part';

type Arrival = Parameters<Supervisor['arrivals']['admit']>[0];

/** A listing looks back this far. An older artifact can still be read by its address. */
const LISTED_EVENTS = 200;

/** All that a connection to the agent socket can do. Its tools get the narrower `AgentFace`. */
export class ConnectionFace {
  readonly clock: Clock;
  readonly sessions: Part<'sessions', 'get' | 'touch'>;
  readonly executions: Part<'executions', 'submit' | 'live' | 'get'>;
  readonly presence: Part<'presence', 'arrive'>;
  readonly clientBoundaries: Part<'clientBoundaries', 'add'>;
  readonly launchMoved: Pick<Supervisor['arrivals']['launchMoved'], 'on'>;
  readonly mailbox: Part<'mailbox', 'hasWakingMail'>;
  readonly wakeUps: Part<'wakeUps', 'next'>;
  readonly agents: Part<'agents', 'report' | 'beforeTool' | 'ask' | 'bridges'>;
  readonly messages: Pick<Supervisor['agents']['messages'], 'next'>;

  constructor(private readonly supervisor: Supervisor) {
    this.clock = supervisor.services.clock;
    this.sessions = supervisor.sessions;
    this.executions = supervisor.executions;
    this.presence = supervisor.presence;
    this.clientBoundaries = supervisor.clientBoundaries;
    this.launchMoved = supervisor.arrivals.launchMoved;
    this.mailbox = supervisor.mailbox;
    this.wakeUps = supervisor.wakeUps;
    this.agents = supervisor.agents;
    this.messages = supervisor.agents.messages;
  }

  /** Finds or makes the session of a connection. A confined client gets only its launch's. */
  admit(arrival: Arrival, confinedTo: ConfinedLaunch | undefined): Session {
    const { arrivals, confinedArrivals } = this.supervisor;
    return confinedTo ? confinedArrivals.admit(confinedTo, arrival) : arrivals.admit(arrival);
  }

  agent(caller: Caller): AgentFace {
    return new AgentFace(this.supervisor, caller);
  }

  /** Holds wake-ups back until `call` is over, as mail rides on its result. */
  duringCall<Result>(caller: Caller, input: unknown, call: () => Promise<Result>): Promise<Result> {
    this.supervisor.agents.noteCall(caller, input);
    const release = this.supervisor.wakeUps.holdDuringCall(caller);
    return call().finally(release);
  }

  depart(caller: Caller): void {
    this.supervisor.mailbox.depart(caller);
    this.supervisor.agents.depart(caller);
  }

  interrupt(execution: Execution): void {
    interrupt(this.supervisor.executions, execution);
  }

  /** The caller's latest executions that printed something, newest first. */
  listArtifacts(caller: Caller): ArtifactEntry[] {
    const { transcript, executions } = this.supervisor;
    const page = { session_id: caller.sessionId, owner: caller.owner, limit: LISTED_EVENTS };
    const ids = transcript
      .page(page)
      .events.flatMap(({ detail }) => ('execution_id' in detail && detail.execution_id) || []);
    return [...new Set(ids)]
      .reverse()
      .flatMap((id) => executions.find(id) ?? [])
      .filter((execution) => execution.output_bytes > 0 && isSameCaller(caller, ownerOf(execution)))
      .map(({ artifact, execution_id, output_bytes }) => ({
        artifact,
        execution_id,
        output_bytes,
      }));
  }
}
