import type { Services } from '../../base/services';
import { decide, deny } from '../permissions/judge';
import type { RuleBook } from '../permissions/rule-book';
import type { ActionRequest, Answer, Question } from '../permissions/verdict';
import type { Sessions } from '../sessions/sessions';
import type { Inbox, OpenQuestion } from './inbox';
import type { Review } from './reviewer';
import { Reviewer } from './reviewer';

export interface AskerParts {
  services: Services;
  sessions: Pick<Sessions, 'get'>;
  rules: RuleBook;
  inbox: Inbox;
}

type OnAnswer = (answer: Answer) => void;

/** The reviewer's answer, where it is one that the reviewer may give. */
function answerOf({ decision, reason }: Review, { authority, card }: Question): Answer | undefined {
  if (decision === 'deny') return deny('reviewer', `Automatic review denied it: ${reason}`);
  if (decision === 'ask' || !card.confined) return undefined;
  const allowed = decide('allow', 'reviewer', `Automatic review allowed it: ${reason}`, authority);
  return { action: 'allow', authority, decision: { ...allowed, scope: 'once' } };
}

/** Puts a question to the automatic reviewer, if there is one, and then to the operator. */
export class Asker {
  private readonly reviewer: Reviewer;

  constructor(private readonly parts: AskerParts) {
    this.reviewer = new Reviewer(parts.services);
  }

  /** Answers once, and never during this call. */
  ask(request: ActionRequest, question: Question, onAnswer: OnAnswer): OpenQuestion {
    const { services, sessions, rules } = this.parts;
    const settings = services.config.current.reviewer;
    if (settings === undefined || !rules.policy.trusted) {
      return this.askOperator(request, question, onAnswer);
    }
    const { workspace, mode, tier } = sessions.get(request.sessionId);
    let opened: OpenQuestion | undefined;
    const onReview = (review: Review): void => {
      const answer = answerOf(review, question);
      if (answer) {
        onAnswer(answer);
        return;
      }
      const opinion =
        review.decision === 'allow' ? 'it cannot allow what runs with no sandbox' : review.reason;
      const warnings = [...question.card.warnings, `Automatic review left this to you: ${opinion}`];
      const card = { ...question.card, warnings };
      opened = this.askOperator(request, { ...question, card }, onAnswer);
    };
    const facts = { ...question.card, workspace, mode, tier };
    const cancel = this.reviewer.review(settings, facts, onReview);
    return { withdraw: () => (opened ? opened.withdraw() : cancel()) };
  }

  dispose(): void {
    this.reviewer.dispose();
  }

  private askOperator(
    request: ActionRequest,
    question: Question,
    onAnswer: OnAnswer,
  ): OpenQuestion {
    return this.parts.inbox.open(question.card, {
      prepareApproval: (approval) => {
        const { answer, rules } = request.accept(question, approval);
        return () => {
          // New rules have the open cards judged again, so this one is answered first.
          onAnswer(answer);
          if (rules.length > 0) this.parts.rules.add(rules);
        };
      },
      onDenial: (note) => {
        const reason = 'The operator denied it.';
        onAnswer({ action: 'deny', decision: { verdict: 'deny', by: 'operator', reason, note } });
      },
    });
  }
}
