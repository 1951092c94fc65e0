import type { Card, DecisionDraft } from '@shared/approval';
import type { Authority } from '@shared/boundary';
import type { ExecutionKind, PermissionRequest } from '@shared/execution';
import type { Session } from '@shared/session';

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
  /** It starts the agent client that the operator's task names. */
  startsAgent?: boolean;
  /** Its PATH decides which program a name means. */
  env: Record<string, string>;
}

export type CardDraft = Omit<Card, 'id' | 'created_at'>;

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

export interface OpenQuestion {
  /** Closes the card. No answer follows. */
  withdraw(): void;
}

/** Decides whether an execution runs, and with what authority. */
export interface Authorizer {
  /** Throws a `WatchdeckError` where the request itself is invalid. */
  judge(subject: Subject): Verdict;
  /** Asks the reviewer, if any, and then the operator. Answers once, and never during this call. */
  ask(subject: Subject, question: Question, onAnswer: (answer: Answer) => void): OpenQuestion;
}
