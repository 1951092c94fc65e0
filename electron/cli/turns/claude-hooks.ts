import { z } from 'zod';
import { asInput, fetching, reading, replacing, searching, type ToolReaders } from './tool-input';

/** About the longest that a JavaScript timer holds. A card or a prompt may wait for days. */
export const LONGEST_HOOK_SECONDS = 24 * 24 * 60 * 60;

export const CLAUDE_TOOLS: ToolReaders = {
  Read: (input) => reading(input.file_path),
  Glob: (input) => reading(input.path),
  Grep: (input) => searching(input.path, input.pattern),
  Write: (input) => replacing(input.file_path, '', input.content),
  Edit: (input) => replacing(input.file_path, input.old_string, input.new_string),
  NotebookEdit: (input) => replacing(input.notebook_path, '', input.new_source),
  WebFetch: (input) => fetching(input.url),
  WebSearch: (input) => fetching(input.query),
};

const text = z.string().default('');

/** An object arrives as JSON text. Input that cannot be read fails the hook, and so the call. */
const toolInput = text.transform((json) => asInput(JSON.parse(json || '{}')));

export const claudeEventSchema = z.object({
  hook_event_name: z.string(),
  session_id: text,
  cwd: text,
  transcript_path: text,
  permission_mode: text,
  prompt: text,
  last_assistant_message: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: toolInput,
  error: text,
  notification_type: text,
  message: text,
});
export type ClaudeEvent = z.output<typeof claudeEventSchema>;

/** Claude Code's hooks for following turns. `tell` is the hook that calls the bridge. */
export function turnHooks(
  tell: { input: object },
  { hasTerminal }: { hasTerminal: boolean },
): Record<string, object[]> {
  const fields = Object.keys(claudeEventSchema.shape).map((name) => [name, `\${${name}}`]);
  const report = { ...tell, input: { ...tell.input, ...Object.fromEntries(fields) } };
  const wait = { ...report, timeout: LONGEST_HOOK_SECONDS };
  const always = [{ hooks: [report] }];
  const gate = {
    matcher: Object.keys(CLAUDE_TOOLS).join('|'),
    hooks: [{ ...wait, onFailure: 'block' }],
  };
  const hooks = {
    // It also makes a first prompt wait for the bridge, or the model would start with no shell.
    UserPromptSubmit: always,
    PreToolUse: [gate],
    PostToolUse: always,
    PostToolUseFailure: always,
    Stop: always,
    StopFailure: always,
  };
  // With no terminal nobody is prompted, and a hook that waited would stall the run.
  if (!hasTerminal) return hooks;
  return {
    ...hooks,
    PermissionRequest: [{ hooks: [wait] }],
    Notification: always,
    SessionEnd: always,
  };
}
