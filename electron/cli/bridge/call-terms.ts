import { type CallTerms, callTermsSchema, TERMS_KEY } from '@shared/client-guards';
import { validate } from '@shared/validation';
import { z } from 'zod';

type Fields = Record<string, unknown>;

const CLAUDE_TOOL_USE_KEY = 'claudecode/toolUseId';
/** Claude Code gives such an id to a plugin's calls, and to none of a model's. */
const PLUGIN_CALL_PREFIX = 'toolu_plugin_';
const CODEX_TURN_KEY = 'x-codex-turn-metadata';

const markSchema = callTermsSchema.extend({ tool_use_id: z.string().optional() });
const codexTurnSchema = z.object({
  sandbox_mode: z.string(),
  turn_trigger: z.unknown().optional(),
});

/** With no terminal UI, read-only is merely Codex's default. The user's own choice is a guard. */
function isCodexReadOnly(meta: Fields): boolean {
  const turn = codexTurnSchema.safeParse(meta[CODEX_TURN_KEY]).data;
  return turn?.sandbox_mode === 'read-only' && turn.turn_trigger !== 'exec';
}

/** Parts a call into the model's input and what the client, or Watchdeck's plugin in it, added. */
export function takeTerms(
  given: Fields | undefined,
  meta: Fields,
): { input: Fields; meta: Fields; terms: CallTerms } {
  const { [TERMS_KEY]: mark, ...input } = given ?? {};
  const { tool_use_id, ...terms } = validate(markSchema, mark ?? {}, TERMS_KEY);
  if (isCodexReadOnly(meta)) terms.read_only = true;
  // A call of the built-in Bash was announced under its own id, which says whose it is.
  const isRouted = tool_use_id && String(meta[CLAUDE_TOOL_USE_KEY]).startsWith(PLUGIN_CALL_PREFIX);
  return { input, terms, meta: isRouted ? { ...meta, [CLAUDE_TOOL_USE_KEY]: tool_use_id } : meta };
}
