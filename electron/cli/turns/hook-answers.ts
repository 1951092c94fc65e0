import type { AgentReport } from '@shared/turn';

/** Claude Code and Codex hand Watchdeck's wake-ups, and their own notices, back as prompts. */
const NOT_THE_USERS = /^\s*(<task-notification>|<system-reminder>|Watchdeck has notices for you: )/;

export function promptReport(text: string): AgentReport {
  return { kind: 'prompt', text: NOT_THE_USERS.test(text) ? undefined : text };
}

/** What a `PreToolUse` hook of Claude Code or Codex answers to settle a call. */
export function toolDecision(decision: 'allow' | 'deny', reason: string): object {
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: decision,
      permissionDecisionReason: reason,
    },
  };
}

/** What a `PermissionRequest` hook of Claude Code or Codex answers in its user's place. */
export function promptDecision(decision: object): object {
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

export function refusalNote(note: string | undefined): string {
  return note ? `The user declined, and said: ${note}` : 'The user declined.';
}
