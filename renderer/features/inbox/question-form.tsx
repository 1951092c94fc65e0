import { MAX_MESSAGE_CHARS } from '@shared/api/sessions';
import type { InboxItem } from '@shared/inbox';
import type { ReactElement } from 'react';
import { call } from '../../stores/api';
import { AgentText } from '../../ui/agent-text';
import type { ButtonProps } from '../../ui/button';
import { Button } from '../../ui/button';
import { TextInput } from '../../ui/fields';
import type { Draft } from './drafts';
import { useDraft } from './drafts';
import styles from './inbox.module.css';
import type { Send, SlotControls } from './use-answering';
import { sendAnswer, useAnswering } from './use-answering';

type Answer = NonNullable<Draft['answers']>[number];
const UNANSWERED: Answer = { chosen: [], written: '' };

function textOf({ chosen, written }: Answer): string {
  return [...chosen, written.trim()].filter(Boolean).join(', ');
}

function toggled({ chosen, written }: Answer, label: string, multiple = false): Answer {
  if (chosen.includes(label)) return { chosen: chosen.filter((other) => other !== label), written };
  return multiple ? { chosen: [...chosen, label], written } : { chosen: [label], written: '' };
}

interface QuestionFormProps {
  host: string;
  item: Extract<InboxItem, { kind: 'question' }>;
  slot: SlotControls;
}

/** A lone question with one choice is answered by a click on an option. Others are sent together. */
export function QuestionForm({ host, item, slot }: QuestionFormProps): ReactElement {
  const { id, questions } = item;
  const [draft, change] = useDraft(host, id);
  const answers = questions.map((_, index) => draft.answers?.[index] ?? UNANSWERED);
  const texts = answers.map(textOf);
  const isComplete = !texts.includes('');
  const answersByClick = questions.length === 1 && !questions[0]?.multiple;
  const send = (given: string[]): Promise<boolean> =>
    sendAnswer(slot, 'Answered', call(host, 'inbox.answer', { id, answers: given }));
  const decline: Send = () => sendAnswer(slot, 'Declined', call(host, 'approvals.deny', { id }));
  const { connected, submit, buttonProps } = useAnswering(host, slot, { deny: decline });

  function optionProps(index: number, label: string): ButtonProps {
    if (answersByClick) return buttonProps(() => send([label]));
    const answer = answers[index] ?? UNANSWERED;
    const next = answers.with(index, toggled(answer, label, questions[index]?.multiple));
    return {
      'aria-pressed': answer.chosen.includes(label),
      onClick: () => change({ answers: next }),
    };
  }

  function write(index: number, written: string): void {
    const chosen = questions[index]?.multiple ? (answers[index]?.chosen ?? []) : [];
    change({ answers: answers.with(index, { chosen, written }) });
  }

  return (
    <form
      className={styles.questions}
      onSubmit={(event) => {
        event.preventDefault();
        if (isComplete) submit(() => send(texts));
      }}
    >
      <div className={styles.body}>
        {questions.map(({ text, options }, index) => (
          <fieldset key={index} className={styles.choices}>
            <legend className={styles.words}>
              <AgentText text={text} />
            </legend>
            <div className="cluster">
              {options.map(({ label, description }) => (
                <Button key={label} className={styles.option} {...optionProps(index, label)}>
                  <AgentText text={label} />
                  {description && (
                    <span className={styles.aside}>
                      <AgentText text={description} />
                    </span>
                  )}
                </Button>
              ))}
            </div>
            <TextInput
              aria-label="Your own answer"
              placeholder={options.length > 0 ? 'Or write an answer' : 'Write an answer'}
              maxLength={MAX_MESSAGE_CHARS}
              value={answers[index]?.written}
              onChange={(event) => write(index, event.target.value)}
            />
          </fieldset>
        ))}
      </div>
      <div className="cluster">
        <Button
          type="submit"
          variant={isComplete ? 'primary' : 'default'}
          disabled={!connected || !isComplete}
        >
          Answer
        </Button>
        <Button variant="quiet" {...buttonProps(decline)}>
          Decline
        </Button>
      </div>
    </form>
  );
}
