import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { MAX_WAITING_PER_SESSION } from '@shared/limits';
import { FlagStore } from '../../base/history/flag-store';
import { type Caller, isSameCaller, ownerOf } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import { unusedId } from '../../base/runtime/ids';
import { waitUntil } from '../../base/runtime/wait-until';
import type { Approvals } from '../approvals/approvals';
import type { PendingAction } from '../approvals/pending-action';
import { tightened } from '../permissions/client-rules';
import type { Permissions } from '../permissions/permissions';
import type { Subject } from '../permissions/verdict';
import type { Sandbox } from '../sandbox/sandbox';
import { admission, isStricter } from './admission';
import { Capacity } from './capacity';
import { firstAuthority, firstRecord } from './first-record';
import type { LiveParts } from './live-execution';
import { LiveExecution } from './live-execution';
import type { Observer } from './observer';
import { settleAbandoned } from './recovery';
import type { ExecutionRequest } from './request';
import { Run, type RunParts } from './run';

const ID_LENGTH = 6;
/** How long a shutdown waits for a job that is on its way to its keeper. */
const HAND_OVER_MS = 10_000;

export interface EngineParts extends LiveParts, RunParts {
  sandbox: Sandbox;
  permissions: Permissions;
  approvals: Approvals;
  observer: Observer;
}

interface Entry {
  live: LiveExecution;
  /** Absent for a durable job that an earlier supervisor admitted. */
  pending?: PendingAction;
  request?: ExecutionRequest;
}

function isWaiting({ state }: Execution): boolean {
  return state === 'awaiting_approval' || state === 'queued';
}

function retryKeyOf(caller: Caller, request: ExecutionRequest): string {
  const { kind, command, program, stdio, workdir, requested, durable } = request;
  const reach = requested && { ...requested, justification: undefined };
  const identity = [caller, kind, command, program.argv[0], stdio, workdir, reach, durable];
  const { read_only, agent } = request.terms ?? {};
  if (read_only || agent) identity.push(`${read_only} ${agent}`);
  return createHash('sha256').update(JSON.stringify(identity)).digest('base64');
}

/** The one path from a request to a process: authorize, record, queue, launch. */
export class Executions {
  /** An execution began, changed state or ended, or the pause changed. */
  readonly changed = new Emitter();
  private readonly entries = new Map<string, Entry>();
  private readonly flags: FlagStore;
  private readonly capacity: Capacity;
  private pausedForAll: boolean;
  private refusal: WatchdeckError | undefined;

  constructor(private readonly parts: EngineParts) {
    this.flags = new FlagStore(parts.services.database);
    this.capacity = new Capacity(parts.services.alerts);
    this.pausedForAll = this.flags.isSet('paused');
  }

  get paused(): boolean {
    return this.pausedForAll;
  }

  /**
   * Gives the id of a new execution. A request that repeats one which raised a card gets that
   * execution's id instead, until its result has been delivered.
   */
  submit(caller: Caller, request: ExecutionRequest): string {
    const { ledger, permissions, approvals, services } = this.parts;
    const retryKey = retryKeyOf(caller, request);
    const earlier = ledger.store.idByRetryKey(retryKey);
    if (earlier !== undefined) return earlier;
    this.checkRoom(caller.sessionId);

    const id = unusedId(ID_LENGTH, (candidate) => ledger.store.has(candidate));
    const subject = (): Subject => this.subjectOf(id, caller, request);
    const actionRequest = permissions.requestFor(subject);
    const verdict = actionRequest.judge();
    const authority = firstAuthority(subject(), verdict, this.parts.sandbox);
    const record = firstRecord(subject(), request, verdict, this.parts);
    services.database.transaction(() => {
      ledger.open(record, authority, request.parentEventId);
      approvals.record(actionRequest, verdict.decision);
      if (verdict.action === 'ask' && request.joinable !== false)
        ledger.store.setRetryKey(id, retryKey);
    });

    const live = new LiveExecution(record, authority, this.parts, request.hooks);
    const pending = approvals.open(actionRequest, verdict, admission(live));
    this.track({ live, request, pending });
    pending.follow(verdict);
    this.startQueued(caller.sessionId);
    return id;
  }

  /** Takes up the durable jobs that an earlier supervisor left, and settles everything else. */
  async recover(): Promise<void> {
    const { store } = this.parts.ledger;
    const rejoined: Promise<void>[] = [];
    for (const record of store.unfinished()) {
      const authority = store.authority(record.execution_id);
      if (authority === undefined)
        throw new Error(`${record.execution_id} has no stored authority.`);
      if (!record.durable || isWaiting(record)) {
        settleAbandoned(record, authority, this.parts);
        continue;
      }
      // Its record may lag its keeper: a stop that never arrived, or a start that was not heard.
      const started_at = record.started_at ?? record.created_at;
      const job = { ...record, state: 'running', yielded: true, started_at } as const;
      const live = new LiveExecution(job, authority, this.parts);
      this.track({ live });
      rejoined.push(new Run(live, this.parts).rejoin());
    }
    await Promise.all(rejoined);
  }

  /** Undefined once it has finished. */
  live(id: string): LiveExecution | undefined {
    const live = this.entries.get(id)?.live;
    return live?.isFinished ? undefined : live;
  }

  /** What was asked for, while it is live. */
  requestOf(id: string): ExecutionRequest {
    const request = this.entries.get(id)?.request;
    if (request !== undefined) return request;
    throw new WatchdeckError('unknown_execution', `Execution ${id} no longer waits to run.`);
  }

  /** Oldest first. */
  allLive(sessionId?: string): LiveExecution[] {
    return this.entriesOf(sessionId).map((entry) => entry.live);
  }

  find(id: string): Execution | undefined {
    return this.entries.get(id)?.live.record ?? this.parts.ledger.store.find(id);
  }

  get(id: string): Execution {
    const execution = this.find(id);
    if (execution !== undefined) return execution;
    const message = `There is no execution ${id}. "watchdeck ps" and "watchdeck history" list them.`;
    throw new WatchdeckError('unknown_execution', message);
  }

  /** Another agent's execution is refused in the same words as one that never was. */
  getOwn(caller: Caller, id: string): Execution {
    const execution = this.find(id);
    if (execution !== undefined && isSameCaller(caller, ownerOf(execution))) return execution;
    const message = `You have no execution ${id}. An agent reaches only those that it started in this session; ListExecutions shows your live ones.`;
    throw new WatchdeckError('unknown_execution', message);
  }

  async stop(id: string, diagnostic?: string): Promise<Execution> {
    return this.live(id)?.stop({ ending: 'stopped', diagnostic }) ?? this.get(id);
  }

  /** Waiting work goes first, so that none of it starts in a slot that the others free. */
  stopAll(executions: LiveExecution[], diagnostic: string): Promise<Execution[]> {
    const newestFirst = executions.toReversed();
    return Promise.all(newestFirst.map((live) => live.stop({ ending: 'stopped', diagnostic })));
  }

  setPaused(paused: boolean): void {
    this.pausedForAll = paused;
    this.changed.emit();
    this.startQueued();
    this.flags.set('paused', paused);
  }

  /** Judges waiting work again, after a change of settings, rules or configuration. */
  rejudge(sessionId?: string): void {
    this.parts.approvals.rejudge(sessionId);
    this.startQueued(sessionId);
  }

  /** Running commands that the session's present settings would not have given as much. */
  withOlderAuthority(sessionId: string): Execution[] {
    return this.entriesOf(sessionId)
      .filter(
        ({ live, pending }) => !isWaiting(live.record) && pending && isStricter(pending.compare()),
      )
      .map(({ live }) => live.record);
  }

  /** Starts, in order, as much queued work as each session has room for. */
  startQueued(sessionId?: string): void {
    const { services, sessions, observer } = this.parts;
    if (this.pausedForAll || this.refusal !== undefined) return;
    const entries = this.entriesOf(this.capacity.isExhausted ? undefined : sessionId);
    const running = new Map<string, number>();
    const occupy = (id: string): unknown => running.set(id, (running.get(id) ?? 0) + 1);
    for (const { live } of entries) if (!isWaiting(live.record)) occupy(live.record.session_id);

    const ready: LiveExecution[] = [];
    for (const { live, request } of entries) {
      const { state, session_id } = live.record;
      if (state !== 'queued' || !request) continue;
      const isFull = (running.get(session_id) ?? 0) >= services.config.current.max_running;
      if (isFull || sessions.get(session_id).paused) continue;
      occupy(session_id);
      ready.push(live);
    }
    const underWay = this.allLive().filter((live) => !isWaiting(live.record));
    for (const live of this.capacity.admit(ready, underWay)) {
      const run = new Run(live, this.parts);
      if (run.screen !== undefined) observer.keepScreen(live, run.screen);
      void run.start(this.requestOf(live.record.execution_id));
    }
  }

  /** Ends everything but running durable jobs, and takes nothing more. */
  async shutDown(): Promise<void> {
    this.refusal = new WatchdeckError(
      'shutting_down',
      'Watchdeck is shutting down, and this did not run. Try again once it is back.',
    );
    const doomed = this.allLive().filter(({ record }) => !record.durable || isWaiting(record));
    await this.stopAll(doomed, 'Watchdeck was shut down.');
    const { clock } = this.parts;
    const handOver = { clock, deadline: clock.now() + HAND_OVER_MS };
    for (const job of this.allLive()) {
      const isKept = (): boolean => job.isFinished || job.record.started_at !== undefined;
      await waitUntil(isKept, job.changed, handOver);
    }
    this.parts.jobs.dispose();
    for (const { live } of this.entries.values()) live.dispose();
  }

  private entriesOf(sessionId: string | undefined): Entry[] {
    return [...this.entries.values()].filter(
      ({ live }) =>
        !live.isFinished && (sessionId ?? live.record.session_id) === live.record.session_id,
    );
  }

  private track(entry: Entry): void {
    const { live, pending } = entry;
    const { execution_id, session_id } = live.record;
    let { state } = live.record;
    this.entries.set(execution_id, entry);
    live.stored.on(() => this.entries.delete(execution_id));
    live.changed.on(() => {
      if (live.record.state === state) return;
      state = live.record.state;
      if (pending && !isWaiting(live.record)) this.parts.approvals.close(pending);
      // Deferred, so that a judgement of many executions ends before any of them starts.
      if (state === 'queued' || state === 'finished')
        queueMicrotask(() => this.startQueued(session_id));
      this.changed.emit();
    });
  }

  private checkRoom(sessionId: string): void {
    if (this.refusal !== undefined) throw this.refusal;
    const waiting = this.allLive(sessionId).filter((live) => isWaiting(live.record));
    if (waiting.length < MAX_WAITING_PER_SESSION) return;
    const message = `This session already has ${MAX_WAITING_PER_SESSION} executions waiting, which is the limit. Wait for some to finish, or stop them.`;
    throw new WatchdeckError('queue_full', message);
  }

  private subjectOf(executionId: string, caller: Caller, request: ExecutionRequest): Subject {
    const stored = this.parts.sessions.getOpen(caller.sessionId);
    const session = tightened(stored, request.terms?.read_only);
    return {
      executionId,
      session,
      owner: caller.owner,
      kind: request.kind,
      command: request.command,
      dialect: request.program.dialect,
      cwd: resolve(session.workspace, request.workdir ?? '.'),
      tty: request.stdio === 'pty',
      requested: request.requested,
      terms: request.terms,
      startsAgent: request.startsAgent,
      env: this.parts.sessions.environment(session.id),
    };
  }
}
