import type { Action } from '@shared/action';
import type { DecisionDraft } from '@shared/approval';
import { type Authority, NO_GRANTS, type PathGrant } from '@shared/boundary';
import type { GateAnswer } from '@shared/turn';
import type { Caller } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import { waitUntil } from '../../base/runtime/wait-until';
import { describeDenial } from '../../engine/executions/admission';
import { decide, deny } from '../../engine/permissions/judge';
import type { Acceptance, Question, Verdict } from '../../engine/permissions/verdict';
import { type FileAccess, FilePolicy } from './file-policy';
import type { AgentParts } from './parts';

export interface NamedPath {
  /** As the agent wrote it. */
  requested: string;
  /** Absolute, with links resolved. */
  path: string;
}

export interface FileRequest {
  caller: Caller;
  action: Extract<Action, { kind: 'edit' | 'read' }>;
  access: FileAccess;
  tool: string;
  paths: NamedPath[];
  diff: string | undefined;
}

const NO_OPINION = "The session's settings leave it to the client.";

function accept({ authority }: Question): Acceptance {
  const allowed = decide('allow', 'operator', 'The operator allowed it.', authority);
  const decision: DecisionDraft = { ...allowed, scope: 'once' };
  return { answer: { action: 'allow', authority, decision }, rules: [] };
}

/** Holds a client's own file tools to the session's boundary. */
export class FileGate {
  constructor(private readonly parts: AgentParts) {}

  policyOf(sessionId: string): FilePolicy {
    const { services, sessions, boundaries } = this.parts;
    const session = sessions.getOpen(sessionId);
    return new FilePolicy(services, session, sessions.environment(sessionId), (path) =>
      boundaries.accessTo(sessionId, path),
    );
  }

  /** An abort withdraws the card, and rejects. */
  async admit(request: FileRequest, policy: FilePolicy, signal: AbortSignal): Promise<GateAnswer> {
    const { action, caller } = request;
    const { sessionId } = caller;
    if (this.isHeld(request)) {
      await this.waitForResume(request, signal);
      return this.admit(request, this.policyOf(sessionId), signal);
    }
    if (this.judge(request, policy).action === 'allow') return { verdict: 'pass' };
    const judge = (): Verdict => this.judge(request, this.policyOf(sessionId));
    const answer = await this.parts.approvals.request({ action, sessionId, judge, accept }, signal);
    const { decision } = answer;
    if (answer.action === 'deny') return { verdict: 'deny', reason: describeDenial(decision) };
    await this.waitForResume(request, signal);
    // Only a person's word may stand in for the client's own prompt.
    return { verdict: decision.by === 'operator' ? 'allow' : 'pass' };
  }

  isHeld({ access, caller }: Pick<FileRequest, 'access' | 'caller'>): boolean {
    const { executions, sessions } = this.parts;
    return access === 'edit' && (executions.paused || sessions.get(caller.sessionId).paused);
  }

  private async waitForResume(request: FileRequest, signal: AbortSignal): Promise<void> {
    const { executions, services } = this.parts;
    const changes = new Emitter();
    const subscriptions = [
      executions.changed.on(() => changes.emit()),
      services.bus.subscribe(({ event }) => event.type === 'session' && changes.emit()),
    ];
    const bounds = { clock: services.clock, deadline: Infinity, signal };
    await waitUntil(() => !this.isHeld(request), changes, bounds);
    for (const unsubscribe of subscriptions) unsubscribe();
    signal.throwIfAborted();
  }

  private judge({ caller, access, tool, paths, diff }: FileRequest, policy: FilePolicy): Verdict {
    const objections = paths.flatMap((named) => {
      const objection = policy.objectionTo(named.path, access);
      return objection ? [{ ...objection, named }] : [];
    });
    const refusal = objections.find(({ verdict }) => verdict === 'deny');
    if (refusal) return deny('rule', refusal.reason);

    const granted = objections.map(
      ({ named }): PathGrant => ({
        ...named,
        access: access === 'edit' ? 'write' : 'read',
        scope: access === 'search' ? 'tree' : 'file',
      }),
    );
    const grants = { network: false, paths: granted };
    const { tier } = this.parts.sessions.get(caller.sessionId);
    const authority: Authority = { tier, confinement: 'none', grants, bypass: false };
    if (objections.length === 0) {
      const decision = decide('allow', 'mode', NO_OPINION, authority);
      return { action: 'allow', authority, decision };
    }
    const reason = [...new Set(objections.map((objection) => objection.reason))].join(' ');
    return {
      action: 'ask',
      authority,
      decision: decide('ask', 'sandbox', reason, authority),
      card: {
        ...{ session_id: caller.sessionId, owner: caller.owner, tool, diff, reason },
        kind: access === 'edit' ? 'file_edit' : 'file_read',
        paths: paths.map(({ path }) => path),
        confined: true,
        grants: NO_GRANTS,
        warnings: [],
      },
    };
  }
}
