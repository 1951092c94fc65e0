import { z } from 'zod';
import { modeSchema, tierSchema } from './boundary';
import { clientGuardsSchema } from './client-guards';
import { CLIENT_NAMES } from './clients';

export const ROOT_OWNER = '/root';

export const ownerSchema = z
  .string()
  .max(256)
  .regex(/^\/root(\/[\w.-]+)*$/, 'an owner is /root or a path under it, such as /root/tests');

export function parentOwner(owner: string): string | undefined {
  return owner === ROOT_OWNER ? undefined : owner.slice(0, owner.lastIndexOf('/'));
}

export const clientSchema = z.object({
  name: z.string().max(200),
  /** Whether the client's built-in shell is known to be off. */
  own_shell: z.enum(['off', 'unknown']),
  /** `push` means that Watchdeck can wake the idle agent; otherwise it must call `Wait`. */
  wake: z.enum(['push', 'wait']),
  /** The client itself is in a sandbox, with its hooks and its other MCP servers. */
  confined: z.boolean().optional(),
  /** Its built-in shell tool is kept, and runs through Watchdeck. `own_shell` is then `off`. */
  routed_shell: z.boolean().optional(),
  /** The user's guards in the client that do not apply under Watchdeck, a sentence each. */
  not_carried: z.array(z.string().max(5000)).max(100).optional(),
});
export type Client = z.infer<typeof clientSchema>;

/** `unknown` where the client does not tell. */
export const agentStateSchema = z.enum([
  'working',
  'asking',
  'finished',
  'idle',
  'gone',
  'unknown',
]);
export type AgentState = z.infer<typeof agentStateSchema>;

/** As the client counts them. `input` includes what was read from a cache. */
export const tokensSchema = z.object({ input: z.number().min(0), output: z.number().min(0) });
export type Tokens = z.infer<typeof tokensSchema>;

/** Of an agent whose client runs on a terminal that Watchdeck holds. */
export const hostingSchema = z.object({
  client: z.enum(CLIENT_NAMES),
  confined: z.boolean(),
  state: z.enum(['setting_up', 'running', 'stopped']),
  /** The operator's replies that wait for the client to be at an empty prompt. */
  waiting_replies: z.array(z.string()).optional(),
});
export type Hosting = z.infer<typeof hostingSchema>;

export const sessionSchema = z.object({
  id: z.string(),
  name: z.string(),
  workspace: z.string(),
  mode: modeSchema,
  tier: tierSchema,
  tier_pinned: z.boolean(),
  paused: z.boolean(),
  archived: z.boolean(),
  created_at: z.number(),
  last_active_at: z.number(),
  closed_at: z.number().optional(),
  owners: z.array(z.string()),
  connected: z.boolean(),
  branch: z.string().optional(),
  /** The main working folder of its repository, which is the same for all its worktrees. */
  repository: z.string().optional(),
  client: clientSchema.optional(),
  /** The user's own guards in the clients that hold it, or held it last. */
  guards: z.array(clientGuardsSchema).optional(),
  hosting: hostingSchema.optional(),
  agent_state: agentStateSchema.optional(),
  /** From its first prompt, until the operator renames the session. */
  title: z.string().optional(),
  /** The agent's last words. */
  last_message: z.string().optional(),
  /** What the agent's own tools are doing now, such as "Editing guide/install.md". */
  doing: z.string().optional(),
  /** Of all its turns, where the client reports them. */
  tokens: tokensSchema.optional(),
  /** What the session has changed in its workspace, once that is known. */
  changes: z
    .object({ files: z.number(), added_lines: z.number(), removed_lines: z.number() })
    .optional(),
  /** Names of environment variables that its commands do not get. */
  withheld: z.array(z.string()),
  /** The task that this session is a run of. */
  task: z.string().optional(),
  demo: z.boolean().optional(),
  /** A client's arrival made it, so it is put away once that client has gone for good. */
  automatic: z.boolean().optional(),
});
export type Session = z.infer<typeof sessionSchema>;

/** What the operator knows a session by. */
export function titleOfSession({ title, name }: Pick<Session, 'title' | 'name'>): string {
  return title ?? name;
}

/** Whether its settings let commands run with no sandbox. */
export function runsDirect({
  mode,
  tier,
  tier_pinned,
}: Pick<Session, 'mode' | 'tier' | 'tier_pinned'>): boolean {
  return tier === 'danger-full-access' || (mode === 'full-access' && !tier_pinned);
}

export function isClosedTaskRun({ task, closed_at }: Session): boolean {
  return task !== undefined && closed_at !== undefined;
}
