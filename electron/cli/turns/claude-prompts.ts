import type { ClientPrompt, PromptAnswer } from '@shared/turn';
import { CLAUDE_TOOLS, type ClaudeEvent } from './claude-hooks';
import { refusalNote } from './hook-answers';
import { questionsIn, questionsText, textOf, useOf } from './tool-input';

export const QUESTION_TOOL = 'AskUserQuestion';
export const PLAN_TOOL = 'ExitPlanMode';

/** What Claude Code's terminal is asking, as an inbox item. */
export function promptOf(event: ClaudeEvent, call_id: string): ClientPrompt {
  const { tool_name: tool, tool_input: input, cwd } = event;
  if (tool === PLAN_TOOL) return { kind: 'plan', call_id, text: textOf(input.plan) };
  const questions = tool === QUESTION_TOOL ? questionsIn(input) : [];
  if (questions.length > 0) {
    return { kind: 'question', call_id, questions, text: questionsText(questions) };
  }
  const base = { kind: 'permission', call_id, tool } as const;
  const use = useOf(CLAUDE_TOOLS, { tool, input, cwd });
  if (use?.kind === 'edit') return { ...base, text: use.paths.join('\n'), diff: use.diff };
  const isCommand = tool === 'Bash' || tool.startsWith('mcp__watchdeck__');
  return { ...base, text: (isCommand && textOf(input.command)) || JSON.stringify(input, null, 2) };
}

/** `mode` is the one that an approved plan goes back to. */
export function decisionOf(event: ClaudeEvent, answer: PromptAnswer, mode: string): object {
  const { tool_name, tool_input } = event;
  if (answer.verb === 'deny') return { behavior: 'deny', message: refusalNote(answer.note) };
  if (answer.verb === 'answer') {
    const pairs = questionsIn(tool_input).map(({ text }, index) => [text, answer.answers[index]]);
    return {
      behavior: 'allow',
      updatedInput: { ...tool_input, answers: Object.fromEntries(pairs) },
    };
  }
  if (tool_name !== PLAN_TOOL) return { behavior: 'allow' };
  // Claude Code ignores a bare allow for a plan.
  const updatedPermissions = [{ type: 'setMode', mode, destination: 'session' }];
  return { behavior: 'allow', updatedInput: tool_input, updatedPermissions };
}
