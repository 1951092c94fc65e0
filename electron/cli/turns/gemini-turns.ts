import { hash } from 'node:crypto';
import type { AgentReport, ToolUse } from '@shared/turn';
import { z } from 'zod';
import { lastTurnIn, noteTurn } from './gemini-record';
import {
  asInput,
  fetching,
  questionsIn,
  questionsText,
  reading,
  replacing,
  searching,
  type ToolReaders,
  textOf,
  useOf,
} from './tool-input';
import type { HookEvent, TurnFollower } from './turn-follower';
import type { TurnLink } from './turn-link';

const QUESTION_TOOL = 'ask_user';
/** Gemini CLI lets a call through when its hook runs out of time. This is the most that a timer holds. */
const GATE_TIMEOUT_MS = 2 ** 31 - 1;
const NO_RESPONSE = '[no response text]';
const GLOB_TAIL = /[^/]*[*?[{].*$/;

/** Each pattern is judged by the folder in which it starts. */
function readingMany(patterns: unknown): ToolUse {
  const named = Array.isArray(patterns) ? patterns.map(textOf) : [];
  const paths = named.map((pattern) => pattern.replace(GLOB_TAIL, '') || '.');
  return { kind: 'search', paths, pattern: named.join(' ') };
}

const TOOLS: ToolReaders = {
  read_file: (input) => reading(input.file_path),
  read_many_files: (input) => readingMany(input.include),
  list_directory: (input) => reading(input.dir_path),
  glob: (input) => reading(input.dir_path),
  grep_search: (input) => searching(input.dir_path, input.pattern),
  write_file: (input) => replacing(input.file_path, '', input.content),
  replace: (input) => replacing(input.file_path, input.old_string, input.new_string),
  web_fetch: (input) => fetching(input.url ?? input.prompt),
  google_web_search: (input) => fetching(input.query),
};

const text = z.unknown().optional().transform(textOf);
const object = z.unknown().optional().transform(asInput);
const eventSchema = z.object({
  hook_event_name: text,
  cwd: text,
  transcript_path: text,
  prompt: text,
  prompt_response: text,
  tool_name: text,
  tool_input: object,
  tool_response: object,
  message: text,
  details: object,
});
type GeminiEvent = z.output<typeof eventSchema>;

/** Gemini CLI's hooks. `command` is the shell's line for `watchdeck hook`. */
export function geminiHooks(
  command: string,
  { namesConversations }: { namesConversations: boolean },
): Record<string, object[]> {
  const tell = { type: 'command', name: 'Watchdeck', command };
  // Only status 2 with a message stops the call, so every failure has to become that.
  const orRefuse =
    process.platform === 'win32'
      ? "; if (-not $?) { [Console]::Error.WriteLine('Watchdeck could not check this call.'); exit 2 }"
      : " || { echo 'Watchdeck could not check this call.' >&2; exit 2; }";
  const gate = { ...tell, command: command + orRefuse, timeout: GATE_TIMEOUT_MS };
  const always = [{ hooks: [tell] }];
  return {
    // `/resume` fires no hook of its own, so each prompt says which conversation it belongs to.
    ...(namesConversations && { SessionStart: always, BeforeAgent: always }),
    BeforeTool: [
      { matcher: `^(${[...Object.keys(TOOLS), QUESTION_TOOL].join('|')})$`, hooks: [gate] },
    ],
    AfterTool: [{ matcher: '^(?!mcp_watchdeck_)', hooks: [tell] }],
    Notification: always,
    AfterAgent: always,
    SessionEnd: always,
  };
}

/** Gemini CLI gives a call no id, and its user may rewrite an edit's text before it runs. */
function callIdOf({ tool_name, tool_input }: GeminiEvent): string {
  return hash('sha1', JSON.stringify([tool_name, tool_input.file_path ?? tool_input]));
}

function reportOf(event: GeminiEvent): AgentReport | undefined {
  const { details, tool_response } = event;
  switch (event.hook_event_name) {
    case 'SessionStart':
      return { kind: 'ready' };
    case 'BeforeAgent':
      return { kind: 'prompt', text: event.prompt };
    case 'BeforeTool':
      return { kind: 'waiting', text: questionsText(questionsIn(event.tool_input)) };
    case 'Notification': {
      if (details.type === QUESTION_TOOL) return undefined;
      const diff = textOf(details.fileDiff).replace(/^[\s\S]*?^(?=@@)/m, '');
      return { kind: 'waiting', text: textOf(details.title) || event.message, diff };
    }
    case 'AfterTool': {
      const error = textOf(asInput(tool_response.error).message) || undefined;
      return { kind: 'tool_end', call_id: callIdOf(event), error };
    }
    case 'AfterAgent':
      return {
        kind: 'turn_end',
        message: event.prompt_response === NO_RESPONSE ? undefined : event.prompt_response,
        ...lastTurnIn(event.transcript_path),
      };
    case 'SessionEnd':
      return { kind: 'turn_end', ending: 'interrupted' };
    default:
      return undefined;
  }
}

/** Follows Gemini CLI, whose every hook is a process of its own. */
export class GeminiTurns implements TurnFollower {
  constructor(private readonly link: TurnLink) {}

  async answer({ owner, input, signal }: HookEvent): Promise<object | undefined> {
    const event = eventSchema.parse(input);
    const { hook_event_name, tool_name: tool, tool_input, cwd } = event;
    const use = hook_event_name === 'BeforeTool' && useOf(TOOLS, { tool, input: tool_input, cwd });
    if (use) {
      const answer = await this.link.gate(owner, { call_id: callIdOf(event), tool, use }, signal);
      return answer.verdict === 'deny' ? { decision: 'deny', reason: answer.reason } : undefined;
    }
    const launchFolder = process.env.GEMINI_CLI_HOME;
    if (hook_event_name === 'BeforeAgent' && launchFolder) {
      noteTurn(launchFolder, event.transcript_path);
    }
    const report = reportOf(event);
    if (report !== undefined) await this.link.report(owner, report);
    return undefined;
  }
}
