import { z } from 'zod';
import { ruleActionSchema } from './rule';

export const MAX_GUARDS = 2000;
export const MAX_GUARD_CHARS = 4096;

const text = z.string().max(MAX_GUARD_CHARS);
/** A guard as the user wrote it, and the file or option that holds it. */
const written = { text, origin: text };

const shellRuleSchema = z.object({
  ...written,
  /** `allow` only excepts a command from the client's later rules. It opens nothing. */
  action: ruleActionSchema,
  /** A glob has `*` and `?`. A regex is in RE2's syntax, and starts at the command's start. */
  syntax: z.enum(['glob', 'regex']),
  pattern: text,
  /** It holds only for calls of the client's agent with this name. */
  agent: text.optional(),
});
export type ShellRule = z.infer<typeof shellRuleSchema>;

const pathRuleSchema = z.object({
  ...written,
  action: z.enum(['ask', 'deny']),
  access: z.enum(['read', 'write']),
  /** An absolute path. */
  folder: text,
  /** Relative to `folder`. What lies under a match is covered too. */
  glob: text,
});
export type PathRule = z.infer<typeof pathRuleSchema>;

/** The user's own guards in one client. They only ever tighten what Watchdeck allows. */
export const clientGuardsSchema = z.object({
  client: z.string().max(200),
  /** For each simple command, the first match decides. */
  shell: z.array(shellRuleSchema).max(MAX_GUARDS),
  paths: z.array(pathRuleSchema).max(MAX_GUARDS),
  read_only: z.object(written).optional(),
});
export type ClientGuards = z.infer<typeof clientGuardsSchema>;

/** What the client says about one call, beside the model's input. */
export const callTermsSchema = z.object({
  read_only: z.boolean().optional(),
  /** The name of the client's agent, where its rules differ by agent. */
  agent: text.optional(),
  /** Why the client would have asked the user. A card asks in its place. */
  ask: text.optional(),
  /** How long the client's own shell tool would have waited for the command. */
  wait_ms: z.number().min(0).optional(),
});
export type CallTerms = z.infer<typeof callTermsSchema>;

/** The member of a tool's input in which Watchdeck's plugins hand the terms to the bridge. */
export const TERMS_KEY = '_watchdeck';
