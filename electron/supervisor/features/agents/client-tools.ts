import { isAbsolute, relative, sep } from 'node:path';
import { messageOf } from '@shared/errors';
import type { FileChange } from '@shared/rehearsal';
import type { ClientToolCall, GateAnswer, ToolUse, TurnDetail } from '@shared/turn';
import { expandHome } from '../../base/config/fields';
import { clipText } from '../../base/output/text-boundaries';
import type { Caller } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import { randomId } from '../../base/runtime/ids';
import { isWithin, realPathOf } from '../../engine/sandbox/real-path';
import { watchFiles } from './edit-diff';
import { FileGate, type NamedPath } from './file-gate';
import type { Edit, Observers } from './observers';
import { type AgentParts, bounded } from './parts';

/** Longer than an execution's or a session's id, so that an id never names two things. */
export const EDIT_ID_LENGTH = 10;
const MAX_TARGET_BYTES = 1000;
/** A call that the client refuses by itself never ends, and a long turn must not hoard them. */
const MAX_OPEN_CALLS = 100;
const VERBS: Record<ToolUse['kind'], string> = {
  edit: 'Editing',
  read: 'Reading',
  search: 'Searching for',
  fetch: 'Fetching',
};

interface OpenCall extends ClientToolCall {
  caller: Caller;
  id: string;
  turnId: string | undefined;
  paths: NamedPath[];
  target: string;
  /** Withdraws its card, or ends its wait for a resume. */
  cancel: AbortController;
  isHeld?: boolean;
  isAllowedByOperator?: boolean;
  /** Present once an edit has been let through. */
  started?: { edit: Edit; changes(): FileChange[] };
}

function nameIn(workspace: string, path: string): string {
  return isWithin(path, workspace) ? relative(workspace, path) || '.' : path;
}

function targetOf(use: ToolUse, names: string[]): string {
  if (use.kind === 'fetch') return use.target;
  return use.kind === 'search' ? `${use.pattern} in ${names.join(', ')}` : names.join(', ');
}

/** The calls of one session's client to its own tools, from the gate to the transcript. */
export class ClientTools {
  readonly changed = new Emitter();
  private readonly gate: FileGate;
  private readonly calls = new Map<string, OpenCall>();

  constructor(
    private readonly parts: AgentParts,
    private readonly observers: Observers,
  ) {
    this.gate = new FileGate(parts);
  }

  /** Such as "Editing guide/install.md". */
  get doing(): string | undefined {
    const call = [...this.calls.values()].at(-1);
    return call && `${call.isHeld ? 'Paused before editing' : VERBS[call.use.kind]} ${call.target}`;
  }

  isAllowedByOperator(callId: string | undefined): boolean {
    return this.calls.get(callId ?? '')?.isAllowedByOperator === true;
  }

  async begin(
    caller: Caller,
    turnId: string | undefined,
    given: ClientToolCall,
    signal: AbortSignal,
  ): Promise<GateAnswer> {
    const call = this.open(caller, turnId, given);
    try {
      const answer = await this.admit(call, AbortSignal.any([signal, call.cancel.signal]));
      if (answer.verdict === 'deny') await this.end(call.call_id, answer.reason);
      return answer;
    } catch (error) {
      await this.abandon(call);
      return { verdict: 'deny', reason: `Watchdeck did not let it through: ${messageOf(error)}` };
    }
  }

  async end(callId: string, failure: string | undefined): Promise<void> {
    const call = this.calls.get(callId);
    if (call === undefined) return;
    this.close(call);
    const { caller, tool, target, use, started } = call;
    const error = failure && clipText(failure, MAX_TARGET_BYTES);
    const changes = started?.changes() ?? [];
    const detail: TurnDetail =
      use.kind === 'edit'
        ? { kind: 'edit', edit_id: call.id, turn_id: call.turnId, tool, target, changes, error }
        : { kind: 'lookup', lookup_id: call.id, action: use.kind, tool, target, error };
    this.parts.services.database.attempt(() => this.parts.transcript.append(caller, detail));
    if (started === undefined) return;
    const outcome = { isReported: true, changes };
    await this.observers.tell((observer) => observer.afterEdit?.(started.edit, outcome));
  }

  /** Gives up the calls of one owner, or of all, whose end will not be reported. */
  abandonAll(owner?: string): void {
    for (const call of this.calls.values()) {
      if (owner === undefined || owner === call.caller.owner) void this.abandon(call);
    }
  }

  private open(caller: Caller, turnId: string | undefined, given: ClientToolCall): OpenCall {
    const { sessions, services } = this.parts;
    const { workspace } = sessions.getOpen(caller.sessionId);
    const named = 'paths' in given.use ? [...new Set(given.use.paths)] : [];
    const paths = named.map((requested) => {
      const path = expandHome(requested, services.places.home);
      // Not `resolve`, which would fold a `..` that comes after a link.
      return { requested, path: realPathOf(isAbsolute(path) ? path : workspace + sep + path) };
    });
    const names = paths.map(({ path }) => nameIn(workspace, path));
    const call: OpenCall = {
      ...{ ...given, caller, turnId, paths },
      id: randomId(EDIT_ID_LENGTH),
      target: clipText(targetOf(given.use, names), MAX_TARGET_BYTES),
      cancel: new AbortController(),
    };
    const [oldest] = this.calls.size < MAX_OPEN_CALLS ? [] : this.calls.values();
    const displaced = this.calls.get(call.call_id) ?? oldest;
    if (displaced) void this.abandon(displaced);
    this.calls.set(call.call_id, call);
    this.changed.emit();
    return call;
  }

  private async admit(call: OpenCall, signal: AbortSignal): Promise<GateAnswer> {
    const { caller, tool, use, paths, id } = call;
    if (use.kind === 'fetch') return { verdict: 'pass' };
    const { sessionId, owner } = caller;
    const real = paths.map(({ path }) => path);
    const policy = this.gate.policyOf(sessionId);
    const isEdit = use.kind === 'edit';
    const action = isEdit
      ? ({ kind: 'edit', edit_id: id, paths: real } as const)
      : ({ kind: 'read', lookup_id: id, paths: real } as const);
    const diff = isEdit && use.diff ? bounded(use.diff) : undefined;
    const request = { caller, action, access: use.kind, tool, paths, diff };
    call.isHeld = this.gate.isHeld(request);
    const answer = await this.gate.admit(request, policy, signal);
    signal.throwIfAborted();
    call.isHeld = false;
    call.isAllowedByOperator = answer.verdict === 'allow';
    this.changed.emit();
    if (!isEdit || answer.verdict === 'deny') return answer;

    const { workspace } = this.parts.sessions.get(sessionId);
    const edit = { id, sessionId, owner, turnId: call.turnId, tool, paths: real };
    const files = [...new Set(real)].map((path) => ({
      path,
      name: nameIn(workspace, path),
      isCredential: policy.isCredential(path),
    }));
    call.started = { edit, changes: watchFiles(files) };
    await this.observers.tell((observer) => observer.beforeEdit?.(edit));
    return answer;
  }

  /** What its files show by now may be somebody else's work, so it gets no row. */
  private async abandon(call: OpenCall): Promise<void> {
    if (this.calls.get(call.call_id) !== call) return;
    this.close(call);
    const edit = call.started?.edit;
    const outcome = { isReported: false, changes: [] };
    if (edit) await this.observers.tell((observer) => observer.afterEdit?.(edit, outcome));
  }

  private close(call: OpenCall): void {
    this.calls.delete(call.call_id);
    call.cancel.abort(new Error('its turn was over.'));
    this.changed.emit();
  }
}
