import { ROOT_OWNER } from '@shared/session';
import { z } from 'zod';
import { promptDecision, promptReport, toolDecision } from './hook-answers';
import { RecordedTurn, type RecordReader } from './recorded-turn';
import {
  asInput,
  patching,
  questionsIn,
  questionsText,
  reading,
  type ToolInput,
  type ToolReaders,
  textOf,
  useOf,
} from './tool-input';
import type { HookEvent, TurnFollower } from './turn-follower';
import type { TurnLink } from './turn-link';

const QUESTION_TOOL = 'request_user_input';
/** This call ends at once, and its question stays on the screen. */
const LASTING_QUESTION_TOOL = 'request_user_input_async';

const PLAN_DIALOG = 'Implement this plan?';

const TOOLS: ToolReaders = {
  apply_patch: (input) => patching(input.command),
  view_image: (input) => reading(input.path),
};

/** The tools whose calls Codex announces to the bridge. */
export const CODEX_TOOL_MATCHER = [
  ...Object.keys(TOOLS),
  QUESTION_TOOL,
  LASTING_QUESTION_TOOL,
].join('|');

const text = z.unknown().optional().transform(textOf);
const eventSchema = z.object({
  hook_event_name: z.string(),
  cwd: text,
  transcript_path: text,
  prompt: text,
  last_assistant_message: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: z.unknown().optional().transform(asInput),
});
type CodexEvent = z.output<typeof eventSchema>;

/** No hook tells of tokens, or of a turn that an error ends. */
const readRecord: RecordReader = (line, tokens) => {
  const { type, info, error } = asInput(line.payload);
  if (line.type !== 'event_msg') return undefined;
  if (type === 'token_count' && info) {
    const { total_token_usage, last_token_usage } = asInput(info);
    const { input_tokens, output_tokens } = asInput(last_token_usage);
    tokens.note(JSON.stringify(total_token_usage), [input_tokens], [output_tokens]);
  }
  if (type === 'turn_aborted') return { ending: 'interrupted' };
  // After a turn that went well, the Stop hook has come first.
  if (type !== 'task_complete') return undefined;
  return { ending: 'failed', message: textOf(asInput(error).message) };
};

/** A plan takes the place of the closing words, and no hook gives it. */
function planIn({ payload }: ToolInput): string | undefined {
  const item = asInput(asInput(payload).item);
  return item.type === 'Plan' ? textOf(item.text).trim() : undefined;
}

function lastingQuestionsText({ questions }: ToolInput): string {
  const titles = [questions].flat().map((question) => textOf(asInput(question).title));
  return questionsText(titles.map((text) => ({ text, options: [] })));
}

/** Follows one conversation of Codex through its hooks. */
export class CodexTurns implements TurnFollower {
  private readonly turn: RecordedTurn;
  /** For each owner, the patch that the operator has just allowed on a card. */
  private readonly allowedPatches = new Map<string, unknown>();
  private plan: string | undefined;

  constructor(private readonly link: TurnLink) {
    this.turn = new RecordedTurn(link, (line, tokens) => {
      this.plan = planIn(line) ?? this.plan;
      return readRecord(line, tokens);
    });
  }

  async answer({ owner, input, signal }: HookEvent): Promise<object | undefined> {
    const event = eventSchema.parse(input);
    if (event.hook_event_name === 'PreToolUse') return this.gate(owner, event, signal);
    if (event.hook_event_name === 'PermissionRequest') return this.ask(owner, event);
    await this.report(owner, event);
    return undefined;
  }

  private async report(owner: string, event: CodexEvent): Promise<void> {
    if (event.hook_event_name === 'PostToolUse') {
      this.allowedPatches.delete(owner);
      if (event.tool_name === LASTING_QUESTION_TOOL) return;
      return this.link.report(owner, { kind: 'tool_end', call_id: event.tool_use_id });
    }
    if (owner !== ROOT_OWNER) return;
    if (event.hook_event_name === 'Stop') {
      this.turn.catchUp();
      const words = [event.last_assistant_message, this.plan].filter(Boolean).join('\n\n');
      await this.turn.end('finished', words);
      // No hook tells of the dialog that follows a plan.
      if (this.plan) await this.link.report(owner, { kind: 'waiting', text: PLAN_DIALOG });
    }
    if (event.hook_event_name === 'UserPromptSubmit') {
      this.plan = undefined;
      this.turn.begin(event.transcript_path);
      await this.link.report(owner, promptReport(event.prompt));
    }
  }

  private async gate(
    owner: string,
    event: CodexEvent,
    signal: AbortSignal,
  ): Promise<object | undefined> {
    const { tool_name: tool, tool_input: input, tool_use_id: call_id, cwd } = event;
    this.allowedPatches.delete(owner);
    if (tool === QUESTION_TOOL || tool === LASTING_QUESTION_TOOL) {
      const text =
        tool === QUESTION_TOOL ? questionsText(questionsIn(input)) : lastingQuestionsText(input);
      await this.link.report(owner, { kind: 'waiting', call_id, text });
    }
    const use = useOf(TOOLS, { tool, input, cwd });
    if (use === undefined) return undefined;
    const answer = await this.link.gate(owner, { call_id, tool, use }, signal);
    if (answer.verdict === 'allow' && use.kind === 'edit')
      this.allowedPatches.set(owner, input.command);
    return answer.verdict === 'deny' ? toolDecision('deny', answer.reason) : undefined;
  }

  /** Codex draws its prompt only once this hook has answered, so the hook must not wait. */
  private async ask(
    owner: string,
    { tool_name, tool_input }: CodexEvent,
  ): Promise<object | undefined> {
    const patch = tool_name === 'apply_patch' ? textOf(tool_input.command) : undefined;
    if (patch && this.allowedPatches.get(owner) === patch)
      return promptDecision({ behavior: 'allow' });
    await this.link.report(owner, { kind: 'waiting', text: `Allow ${tool_name}?`, diff: patch });
    return undefined;
  }
}
