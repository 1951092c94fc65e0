import type { ClientPrompt, PromptAnswer } from '@shared/turn';
import { refusalNote } from './hook-answers';
import { asInput, questionsIn, questionsText, type ToolInput, textOf } from './tool-input';

/** A request to opencode's own server. */
export interface ServerPost {
  url: string;
  body?: object;
}

/** The item for a `permission.asked` or `question.asked` event. */
export function promptOf(type: string, asked: ToolInput): ClientPrompt {
  const call_id = textOf(asInput(asked.tool).callID) || undefined;
  if (type === 'question.asked') {
    const questions = questionsIn(asked);
    return { kind: 'question', call_id, questions, text: questionsText(questions) };
  }
  const patterns = Array.isArray(asked.patterns) ? asked.patterns.map(textOf) : [];
  const diff = textOf(asInput(asked.metadata).diff).replace(/^[\s\S]*?^(?=@@)/m, '');
  return {
    kind: 'permission',
    call_id,
    tool: textOf(asked.permission),
    text: patterns.join('\n'),
    diff,
  };
}

/** What gives opencode the operator's answer to its prompt `id`. */
export function replyOf(id: string, prompt: ClientPrompt, answer: PromptAnswer): ServerPost {
  if (answer.verb === 'answer') {
    return {
      url: `/question/${id}/reply`,
      body: { answers: answer.answers.map((text) => [text]) },
    };
  }
  if (prompt.kind === 'question') return { url: `/question/${id}/reject` };
  const url = `/permission/${id}/reply`;
  if (answer.verb === 'approve') return { url, body: { reply: 'once' } };
  return { url, body: { reply: 'reject', message: refusalNote(answer.note) } };
}
