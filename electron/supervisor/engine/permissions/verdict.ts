import type { Action } from '@shared/action';
import type { ParsedInputOf } from '@shared/api/operator-api';
import type { Card, DecisionDraft } from '@shared/approval';
import type { Authority } from '@shared/boundary';
import type { CallTerms } from '@shared/client-guards';
import type { ExecutionKind, PermissionRequest } from '@shared/execution';
import type { Session } from '@shared/session';
import type { RuleDraft } from './rule-book';

/** What is being judged. */
export interface Subject {
  executionId: string;
  session: Session;
  owner: string;
  kind: ExecutionKind;
  command: string;
  /** Only `posix` text can be parsed; the rest is JavaScript, Lisp, PowerShell and the like. */
  dialect: 'posix' | 'opaque';
  cwd: string;
  tty: boolean;
  requested: PermissionRequest | undefined;
  terms?: CallTerms;
  /** It starts the agent client that the operator's task names. */
  startsAgent?: boolean;
  /** Its PATH decides which program a name means. */
  env: Record<string, string>;
}

type Draft<Each> = Each extends Card ? Omit<Each, 'id' | 'created_at'> : never;
export type CardDraft = Draft<Card>;

/** The operator's choices in allowing a card. */
export type Approval = ParsedInputOf<'approvals.approve'>;

export type Answer =
  | { action: 'allow'; authority: Authority; decision: DecisionDraft }
  | { action: 'deny'; decision: DecisionDraft };

export interface Question {
  action: 'ask';
  /** What a plain approval gives. */
  authority: Authority;
  decision: DecisionDraft;
  card: CardDraft;
}

export type Verdict = Answer | Question;

/** What the operator's approval gives, and the rules that it asks to remember. */
export interface Acceptance {
  answer: Answer;
  rules: RuleDraft[];
}

/** An action, with the way to judge it. */
export interface ActionRequest {
  action: Action;
  sessionId: string;
  /** Under the present settings. Throws a `WatchdeckError` where the request itself is invalid. */
  judge(): Verdict;
  /** Throws where the operator's choices are invalid, and the card then stays open. */
  accept(question: Question, approval: Approval): Acceptance;
  /** A card that nobody answers in this time denies the action. */
  timeoutMs?: number;
}
