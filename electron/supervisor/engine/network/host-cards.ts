import { HOST_CARDS_TOPIC } from '@shared/api/network';
import type { Authority } from '@shared/boundary';
import type { Session } from '@shared/session';
import { HostCardStore } from '../../base/history/host-card-store';
import type { Services } from '../../base/services';
import type { Approvals } from '../approvals/approvals';
import type { LiveExecution } from '../executions/live-execution';
import { readApproval } from '../permissions/acceptance';
import type { Case } from '../permissions/case';
import { decide } from '../permissions/judge';
import type { Permissions } from '../permissions/permissions';
import { offerRules } from '../permissions/remembering';
import type { Answer, Subject, Verdict } from '../permissions/verdict';
import { warningsFor } from '../permissions/warnings';
import { workspaceKey } from '../permissions/workspace-key';
import type { Sandbox } from '../sandbox/sandbox';
import type { Sessions } from '../sessions/sessions';
import type { Destination } from './destination';

export const HOST_CARD_TIMEOUT_MS = 120_000;

const NO_LONGER_ASKED =
  'The operator changed the settings, and this session no longer asks for hosts.';

export interface HostCardParts {
  services: Services;
  sessions: Sessions;
  permissions: Permissions;
  approvals: Approvals;
  sandbox: Sandbox;
}

export interface HostRequest {
  live: LiveExecution;
  dialect: Subject['dialect'];
  destination: Destination;
}

/** The cards that hold a running command's connection, and the workspaces that want them. */
export class HostCards {
  private readonly store: HostCardStore;
  private readonly enabled: Set<string>;

  constructor(private readonly parts: HostCardParts) {
    this.store = new HostCardStore(parts.services.database);
    this.enabled = new Set(this.store.list());
  }

  workspaces(): string[] {
    return [...this.enabled].sort();
  }

  areOnIn(workspace: string): boolean {
    return this.enabled.size > 0 && this.enabled.has(workspaceKey(workspace));
  }

  /** Gives the workspace under which the choice is kept. */
  turn(workspace: string, on: boolean): string {
    const key = workspaceKey(workspace);
    this.store.set(key, on);
    if (on) this.enabled.add(key);
    else this.enabled.delete(key);
    this.parts.services.bus.publish({ type: 'changed', topic: HOST_CARDS_TOPIC });
    this.parts.approvals.rejudge();
    return key;
  }

  /** Nobody watches a task, and a read-only session should not be talked into more. */
  areOfferedTo(session: Session): boolean {
    return session.tier !== 'read-only' && session.task === undefined;
  }

  mayAskFor({ record, authority }: LiveExecution): boolean {
    if (this.enabled.size === 0 || authority.tier === 'read-only') return false;
    const session = this.parts.sessions.get(record.session_id);
    return this.areOfferedTo(session) && this.areOnIn(session.workspace);
  }

  /** Resolves to the recorded answer. An abort withdraws the card, and rejects. */
  ask(request: HostRequest, signal: AbortSignal): Promise<Answer> {
    const { approvals, permissions } = this.parts;
    const { execution_id, session_id } = request.live.record;
    const facts = (): Case => permissions.caseOf(this.subjectOf(request));
    return approvals.request(
      {
        action: { kind: 'connect', execution_id, destination: request.destination.text },
        sessionId: session_id,
        judge: () => this.judge(request, facts()),
        accept: (question, approval) => readApproval(question, approval, facts()),
        timeoutMs: HOST_CARD_TIMEOUT_MS,
      },
      signal,
    );
  }

  private subjectOf({ live, dialect }: HostRequest): Subject {
    const { execution_id, session_id, owner, kind, command, cwd, tty, requested } = live.record;
    const { sessions } = this.parts;
    const place = { session: sessions.get(session_id), env: sessions.environment(session_id), cwd };
    return { executionId: execution_id, owner, kind, command, dialect, tty, requested, ...place };
  }

  private judge({ live, destination }: HostRequest, facts: Case): Verdict {
    const { execution_id, session_id, owner, command, cwd, tty } = live.record;
    const grants = { network: [destination.text], paths: [] };
    const authority: Authority = { ...live.authority, grants };
    if (!this.mayAskFor(live)) {
      return { action: 'deny', decision: decide('deny', 'mode', NO_LONGER_ASKED, authority) };
    }
    const reason = `It is running, and its connection to ${destination.text} waits for your answer.`;
    return {
      action: 'ask',
      authority,
      decision: decide('ask', 'sandbox', reason, authority),
      card: {
        ...{ execution_id, session_id, owner, command, cwd, tty, reason, grants },
        kind: 'host',
        confined: true,
        warnings: warningsFor(authority, facts, this.parts.sandbox.health),
        remember: offerRules(facts, undefined, grants),
      },
    };
  }
}
