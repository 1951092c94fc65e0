import { HOST_CARDS_TOPIC } from '@shared/api/network';
import type { DecisionDraft } from '@shared/approval';
import type { Authority } from '@shared/boundary';
import type { Execution } from '@shared/execution';
import type { Session } from '@shared/session';
import { HostCardStore } from '../../base/history/host-card-store';
import type { Services } from '../../base/services';
import { Case } from '../permissions/case';
import { decide } from '../permissions/judge';
import type { Permissions } from '../permissions/permissions';
import { offerRules } from '../permissions/remembering';
import type { OpenQuestion, Question, Subject } from '../permissions/verdict';
import { warningsFor } from '../permissions/warnings';
import { workspaceKey } from '../permissions/workspace-key';
import type { Sandbox } from '../sandbox/sandbox';
import type { Sessions } from '../sessions/sessions';
import type { Destination } from './destination';

export const HOST_CARD_TIMEOUT_MS = 120_000;

const TIMED_OUT: DecisionDraft = {
  verdict: 'deny',
  by: 'timeout',
  reason: `Nobody answered its card within ${HOST_CARD_TIMEOUT_MS / 1000} s.`,
};
const NO_LONGER_ASKED: DecisionDraft = {
  verdict: 'deny',
  by: 'mode',
  reason: 'The operator changed the settings, and this session no longer asks for hosts.',
};

export interface HostCardParts {
  services: Services;
  sessions: Sessions;
  permissions: Permissions;
  sandbox: Sandbox;
}

export interface HostRequest {
  execution: Execution;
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
    return key;
  }

  /** Nobody watches a task, and a read-only session should not be talked into more. */
  suit(session: Session): boolean {
    return session.tier !== 'read-only' && session.task === undefined;
  }

  mayAskFor({ session_id, sandbox }: Execution): boolean {
    if (this.enabled.size === 0 || sandbox.tier === 'read-only') return false;
    const session = this.parts.sessions.get(session_id);
    return this.suit(session) && this.areOnIn(session.workspace);
  }

  /** `onDecision` hears first that it asks, and later, unless it is withdrawn, the answer. */
  ask(request: HostRequest, onDecision: (decision: DecisionDraft) => void): OpenQuestion {
    const { permissions, services } = this.parts;
    const subject = this.subjectOf(request);
    const question = this.questionOn(subject, request);
    const { grants } = question.authority;
    let isOpen = true;
    const withdraw = (): void => {
      isOpen = false;
      timeout.cancel();
      stopFollowing();
      card.withdraw();
    };
    const settle = (decision: DecisionDraft): void => {
      withdraw();
      onDecision({ ...decision, grants });
    };
    onDecision(question.decision);
    const card = permissions.ask(subject, question, ({ decision }) => settle(decision));
    const timeout = services.clock.after(HOST_CARD_TIMEOUT_MS, () => settle(TIMED_OUT));
    const stopFollowing = services.bus.subscribe(({ event }) => {
      if (event.type !== 'session' && event.type !== 'changed') return;
      // Deferred, as closing the card publishes an event of its own.
      queueMicrotask(() => isOpen && !this.mayAskFor(request.execution) && settle(NO_LONGER_ASKED));
    });
    return { withdraw };
  }

  private subjectOf({ execution, dialect }: HostRequest): Subject {
    const { execution_id, session_id, owner, kind, command, cwd, tty, requested } = execution;
    const { sessions } = this.parts;
    const place = { session: sessions.get(session_id), env: sessions.environment(session_id) };
    return {
      executionId: execution_id,
      owner,
      kind,
      command,
      dialect,
      cwd,
      tty,
      requested,
      ...place,
    };
  }

  private questionOn(subject: Subject, { execution, destination }: HostRequest): Question {
    const { permissions, services, sandbox } = this.parts;
    const { execution_id, session_id, owner, command, cwd, tty } = execution;
    const facts = new Case(subject, permissions.rules.inForce(subject.session), services);
    const grants = { network: [destination.text], paths: [] };
    const { tier } = execution.sandbox;
    const authority: Authority = { tier, confinement: 'kernel', grants, bypass: false };
    const reason = `It is running, and its connection to ${destination.text} waits for your answer.`;
    return {
      action: 'ask',
      authority,
      decision: decide('ask', 'sandbox', reason, authority),
      card: {
        ...{ execution_id, session_id, owner, command, cwd, tty, reason, grants },
        kind: 'host',
        confined: true,
        warnings: warningsFor(authority, facts, sandbox.health),
        remember: offerRules(facts, undefined, grants),
        expires_at: services.clock.now() + HOST_CARD_TIMEOUT_MS,
      },
    };
  }
}
