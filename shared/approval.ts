import { z } from 'zod';
import { actionSchema } from './action';
import { grantsSchema } from './boundary';

export const approvalScopeSchema = z.enum(['once', 'session', 'workspace']);
export type ApprovalScope = z.infer<typeof approvalScopeSchema>;

/** Exactly what an approval for longer than once would store. */
export const rememberOfferSchema = z.object({
  /** The rule patterns or, for a bypass, the exact command. */
  patterns: z.array(z.string()),
  editable: z.boolean(),
  scopes: z.array(approvalScopeSchema),
  /** One sentence that says what matching commands get from then on. */
  summary: z.string().optional(),
  /** The patterns become allow rules. */
  allows_command: z.boolean().optional(),
  /** The patterns become a profile with these grants. */
  grants: grantsSchema.optional(),
  /** The name of a built-in profile. */
  profile: z.string().optional(),
  /** The grants reach the whole of any line that has a matching command. */
  whole_line: z.boolean().optional(),
  /** The local git profile is stored too: for git's own commands, or for whole lines. */
  local_git: z.enum(['commands', 'lines']).optional(),
});
export type RememberOffer = z.infer<typeof rememberOfferSchema>;

/** What every card has, whatever its action. */
const cardBaseSchema = z.object({
  id: z.string(),
  session_id: z.string(),
  owner: z.string(),
  /** The agent's own words. */
  justification: z.string().optional(),
  /** Why a person is asked, where the grants or the bypass alone do not explain it. */
  reason: z.string().optional(),
  /** False where an approval lets the action out of the sandbox. */
  confined: z.boolean(),
  grants: grantsSchema,
  warnings: z.array(z.string()),
  /** Absent where it can be allowed only once. */
  remember: rememberOfferSchema.optional(),
  /** For each granted path, the containing folders that may be opened in its place, nearest first. */
  containing_trees: z.record(z.string(), z.array(z.string())).optional(),
  created_at: z.number(),
  expires_at: z.number().optional(),
});

export const commandCardSchema = cardBaseSchema.extend({
  /** `command` asks only whether it may run. `host` holds a running command's connection. */
  kind: z.enum(['command', 'grant', 'bypass', 'live_eval', 'host', 'git_change']),
  execution_id: z.string(),
  command: z.string(),
  cwd: z.string(),
  tty: z.boolean(),
  /** For `git_change`: what would change in files that act outside the sandbox. */
  diff: z.string().optional(),
  /** A part of the command discards uncommitted work. */
  destroys_work: z.boolean().optional(),
  /** The remote's name, and in words what a push would send there. */
  push: z.object({ remote: z.string(), sends: z.string() }).optional(),
});
export type CommandCard = z.infer<typeof commandCardSchema>;

/** About a client's own file tool. It opens nothing for commands, so it has no grants. */
export const fileCardSchema = cardBaseSchema.extend({
  kind: z.enum(['file_edit', 'file_read']),
  tool: z.string(),
  paths: z.array(z.string()),
  /** What the agent means to change, in its client's words. */
  diff: z.string().optional(),
});

/** Asks the operator to allow an action, and says exactly what an approval would open. */
export const cardSchema = z.discriminatedUnion('kind', [commandCardSchema, fileCardSchema]);
export type Card = z.infer<typeof cardSchema>;

export function isCommandCard(card: Card): card is CommandCard {
  return 'execution_id' in card && 'command' in card;
}

/** One line of the audit trail. */
export const decisionSchema = z.object({
  /** Absent from decisions that were stored in format 1. */
  action: actionSchema.optional(),
  execution_id: z.string().optional(),
  at: z.number(),
  verdict: z.enum(['allow', 'ask', 'deny']),
  by: z.enum(['mode', 'rule', 'profile', 'operator', 'reviewer', 'scan', 'sandbox', 'timeout']),
  /** Names the rule or profile where one decided. The agent reads it after a denial. */
  reason: z.string(),
  scope: approvalScopeSchema.optional(),
  note: z.string().optional(),
  grants: grantsSchema.optional(),
});
export type Decision = z.infer<typeof decisionSchema>;
export type DecisionDraft = Omit<Decision, 'action' | 'execution_id' | 'at'>;
