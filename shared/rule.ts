import { z } from 'zod';
import { type Grants, grantsSchema, type PathGrant, tierSchema } from './boundary';
import { describeSecretGrant } from './secret-grant';

export const MAX_PATTERN_CHARS = 1000;

export const ruleActionSchema = z.enum(['allow', 'ask', 'deny']);
export type RuleAction = z.infer<typeof ruleActionSchema>;

const originSchema = z.object({
  id: z.string(),
  source: z.enum(['operator', 'card', 'config', 'policy_file', 'client']),
  /** For a client's own rule: that client, and the file or option that holds the rule. */
  client: z.string().optional(),
  origin: z.string().optional(),
  /** With neither a session nor a workspace, it holds everywhere. */
  session_id: z.string().optional(),
  /** For a git worktree, the same folder in the repository's main worktree. */
  workspace: z.string().optional(),
  created_at: z.number().optional(),
  last_used_at: z.number().optional(),
});

/** Says whether matching commands run. It opens nothing. */
const commandRuleSchema = originSchema.extend({ action: ruleActionSchema, pattern: z.string() });
export type CommandRule = z.infer<typeof commandRuleSchema>;

/** Gives matching commands its grants. It does not say that they may run. */
const profileSchema = originSchema.extend({
  action: z.literal('grant'),
  name: z.string().optional(),
  patterns: z.array(z.string()),
  grants: grantsSchema,
  /** One matching command is enough, and the rest of its line gets the grants too. */
  whole_line: z.boolean().optional(),
  /** The tier that it was approved under. It does not hold under a tighter one. */
  tier: tierSchema,
});
export type Profile = z.infer<typeof profileSchema>;

/** Lets one exact command, in one folder, have the bypass that it asks for. */
const bypassRuleSchema = originSchema.extend({
  action: z.literal('bypass'),
  command: z.string(),
  cwd: z.string(),
  tier: tierSchema,
});
export type BypassRule = z.infer<typeof bypassRuleSchema>;

export const ruleSchema = z.discriminatedUnion('action', [
  commandRuleSchema,
  profileSchema,
  bypassRuleSchema,
]);
export type Rule = z.infer<typeof ruleSchema>;

/** What would happen to a command, and why. */
export const explanationSchema = z.object({
  verdict: ruleActionSchema,
  reason: z.string(),
  confined: z.boolean(),
  grants: grantsSchema,
  /** Each simple command, with the strictest rule that matches it. */
  commands: z.array(
    z.object({ command: z.string(), read_only: z.boolean(), rule: commandRuleSchema.optional() }),
  ),
  /** Why the list may be incomplete. */
  unreadable: z.string().optional(),
});
export type Explanation = z.infer<typeof explanationSchema>;

export const SOURCE_LABELS: Record<Rule['source'], string> = {
  operator: 'added by hand',
  card: 'remembered from a card',
  config: 'config.yml',
  policy_file: 'policy file',
  client: "a client's own",
};

export function describeSource({ source, origin }: Rule): string {
  return origin ?? SOURCE_LABELS[source];
}

export function patternsOf(rule: Rule): string[] {
  if (rule.action === 'grant') return rule.patterns;
  return [rule.action === 'bypass' ? rule.command : rule.pattern];
}

function describePath({ access, path, scope, create }: PathGrant): string {
  if (create) return `create and write the ${scope === 'tree' ? 'folder' : 'file'} ${path}`;
  if (scope === 'git') return `write the git data in ${path}`;
  if (scope === 'socket') return `connect to ${path}`;
  return scope === 'tree' ? `${access} ${path} and all under it` : `${access} ${path}`;
}

/** One phrase a grant, each of which completes "it may ...". */
export function describeGrants({ network, paths, secrets = [] }: Grants): string[] {
  const phrases = [...paths.map(describePath), ...secrets.map(describeSecretGrant)];
  if (network === true) return ['use the network', ...phrases];
  return network && network.length > 0 ? [`reach ${network.join(', ')}`, ...phrases] : phrases;
}
