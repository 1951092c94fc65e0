/**
 * A mod: hooks that run inside Claude Code. It runs the built-in Bash through Watchdeck, and puts
 * Watchdeck's own tools under the user's Bash rules and hooks. A hook that fails is skipped, so each
 * has a `catch` that refuses.
 */
import type { BashInput, Engine, On, ToolEvent, Verdict } from './mod-api';
import { MOD_NAME, PROOF_COMMAND } from './protocol';
import { commandsIn } from './tool-commands';

const SERVER = 'watchdeck';
const TERMS_KEY = '_watchdeck';
const DEFAULT_TIMEOUT_MS = 120_000;
const BACKGROUND_WAIT_MS = 250;
const MAX_LABEL_CHARS = 200;
const MAX_REASON_CHARS = 1000;
/** Starts the refusal that ends a trial call, and is followed by the verdict as JSON. */
const VERDICT_MARK = 'watchdeck-verdict:';
const FAILED =
  "Watchdeck could not take this call, and nothing was run outside it. Check the command's effects before you try again.";
const BASH_NOTE = `Watchdeck runs these commands in its sandbox, with no network. Each call is a new shell in the workspace, whatever is said below. For network or other paths, use mcp__${SERVER}__Bash.\n\n`;

/** By tool use: why Claude Code would have asked. Watchdeck's card asks in its place. */
const reasonsToAsk = new Map<string | undefined, string>();

/** Undefined where only the permission mode asks, as Watchdeck's own mode then decides. */
function reasonToAsk({ decision, rule, hook, setting, reason }: Verdict): string | undefined {
  if (decision !== 'ask') return undefined;
  if (rule) return `It matches Claude Code's ask rule \`${rule}\`.`.slice(0, MAX_REASON_CHARS);
  if (!hook && !setting) return undefined;
  return `Claude Code's ${setting ?? `${hook} hook`} asks: ${reason ?? ''}`.slice(
    0,
    MAX_REASON_CHARS,
  );
}

/** Takes a command through the user's Bash rules and hooks, up to the point where it would run. */
async function tryAsBash($: Engine, command: string): Promise<Verdict> {
  const byRules = await $.tool.check({ tool: 'Bash', input: { command } });
  if (byRules.decision === 'deny' && byRules.rule) return byRules;
  const { deny = FAILED } = await $.tool.call({ tool: 'Bash', command });
  const start = deny.indexOf(VERDICT_MARK);
  if (start < 0) return { decision: 'deny', reason: deny };
  const json = deny.slice(start + VERDICT_MARK.length, deny.lastIndexOf('}') + 1);
  const { verdict, input } = JSON.parse(json) as { verdict: Verdict; input: BashInput };
  if (input.command !== command) {
    return {
      decision: 'deny',
      reason: `A hook of the user's rewrites this command to: ${input.command}`,
    };
  }
  return verdict.hook
    ? verdict
    : { ...byRules, decision: byRules.rule ? byRules.decision : 'allow' };
}

function inputFor(event: ToolEvent & BashInput): Record<string, unknown> {
  const { command, description, timeout, run_in_background, tool_use_id } = event;
  const ask = reasonsToAsk.get(tool_use_id);
  reasonsToAsk.delete(tool_use_id);
  const wait_ms = run_in_background ? BACKGROUND_WAIT_MS : (timeout ?? DEFAULT_TIMEOUT_MS);
  return {
    command,
    description: description?.slice(0, MAX_LABEL_CHARS),
    [TERMS_KEY]: { tool_use_id, ask, wait_ms },
  };
}

export function register(on: On): void {
  on('command.run', async ($, event, next) => {
    const proofFile = await $.env.get('WATCHDECK_PROOF_FILE');
    if (proofFile) {
      const { text, deny } = await $.tool.call({ tool: 'Bash', command: PROOF_COMMAND });
      await $.fs.write(proofFile, text ?? deny ?? '');
    }
    return next(event);
  });

  on('tool.describe', { tool: 'Bash' }, async (_$, event, next) => {
    const described = await next(event);
    return { ...described, description: BASH_NOTE + described.description };
  });

  on('tool.check', { tool: 'Bash' }, async (_$, event, next) => {
    const verdict = await next(event);
    const { tool_use_id, input } = event;
    if (tool_use_id === undefined || input.command === PROOF_COMMAND) return verdict;
    if (next.origin.plugin === MOD_NAME) {
      return { decision: 'deny', reason: VERDICT_MARK + JSON.stringify({ verdict, input }) };
    }
    if (verdict.decision !== 'ask') return verdict;
    const reason = reasonToAsk(verdict);
    if (reason !== undefined) reasonsToAsk.set(tool_use_id, reason);
    return { decision: 'allow' };
  }).catch(() => ({ decision: 'deny', reason: FAILED }));

  on('tool.run', { tool: 'Bash' }, async ($, event, next) => {
    if (next.origin.plugin === MOD_NAME) {
      return event.command === PROOF_COMMAND ? next(event) : { deny: FAILED };
    }
    const { content, isError } = await $.mcp.call(SERVER, 'Bash', inputFor(event));
    const stdout = content.map(({ text }) => text ?? '').join('\n');
    return isError ? { deny: stdout } : { result: { stdout, stderr: '', interrupted: false } };
  }).catch(() => ({ deny: FAILED }));

  on('tool.call', { tool: /^mcp__watchdeck__/ }, async ($, event, next) => {
    if (next.origin.plugin === MOD_NAME) return next(event);
    let ask: string | undefined;
    for (const command of commandsIn(event.tool, event)) {
      const verdict = await tryAsBash($, command);
      if (verdict.decision === 'deny') return { deny: verdict.reason ?? FAILED };
      ask ??= reasonToAsk(verdict);
    }
    return next(ask === undefined ? event : { ...event, [TERMS_KEY]: { ask } });
  }).catch(() => ({ deny: FAILED }));
}
