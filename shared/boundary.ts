import { z } from 'zod';
import { secretGrantSchema } from './secret-grant';

/** What a command can touch, from least to most. */
export const tierSchema = z.enum(['read-only', 'workspace-write', 'danger-full-access']);
export type Tier = z.infer<typeof tierSchema>;

export function isWiderTier(tier: Tier, than: Tier): boolean {
  return tierSchema.options.indexOf(tier) > tierSchema.options.indexOf(than);
}

/** When a person is asked, from most often to least. */
export const modeSchema = z.enum(['ask', 'edits', 'full-access']);
export type Mode = z.infer<typeof modeSchema>;

/** Off, the host's own network, or the listed destinations through the proxy. */
export const networkSchema = z.union([z.boolean(), z.array(z.string())]);
export type Network = z.infer<typeof networkSchema>;

export const pathGrantSchema = z.object({
  access: z.enum(['read', 'write']),
  /** What really opens, with every link resolved. */
  path: z.string(),
  /** What the agent named. */
  requested: z.string(),
  /** `git` is a repository's data, less its hooks and configuration. */
  scope: z.enum(['file', 'tree', 'socket', 'git']),
  /** `device:inode` when it was judged, so that the path cannot be swapped before the launch. */
  identity: z.string().optional(),
  /** Watchdeck opened this protected path for git, and watches what is written there. */
  watched: z.boolean().optional(),
  /** It was missing when it was judged, and is made, empty, just before the launch. */
  create: z.boolean().optional(),
});
export type PathGrant = z.infer<typeof pathGrantSchema>;

export const grantsSchema = z.object({
  network: networkSchema,
  paths: z.array(pathGrantSchema),
  secrets: z.array(secretGrantSchema).optional(),
});
export type Grants = z.infer<typeof grantsSchema>;

export const NO_GRANTS: Grants = { network: false, paths: [] };

/** Everything that an action is allowed. It is stored, and only a later grant adds to it. */
export interface Authority {
  tier: Tier;
  /** `kernel` runs in the sandbox. `scan` passed the static scan and runs direct, as `none` does. */
  confinement: 'kernel' | 'scan' | 'none';
  grants: Grants;
  bypass: boolean;
}

/** The boundary that really held. It is derived from the authority, and nothing enforces from it. */
export const sandboxReportSchema = z.object({
  tier: tierSchema,
  enforcement: z.enum(['full', 'partial', 'none']),
  network: networkSchema,
  grants: z.array(pathGrantSchema),
  secrets: z.array(secretGrantSchema).optional(),
  bypass: z.boolean().optional(),
  /** Why enforcement is only `partial`. */
  caveat: z.string().optional(),
});
export type SandboxReport = z.infer<typeof sandboxReportSchema>;

/** One attempt to cross the boundary on this machine, and whether the claim held against it. */
const probeResultSchema = z.object({ claim: z.string(), held: z.boolean() });
export type ProbeResult = z.infer<typeof probeResultSchema>;

export const sandboxHealthSchema = z.object({
  available: z.boolean(),
  /** Such as `bubblewrap`, or `none`. */
  backend: z.string(),
  version: z.string().optional(),
  /** Why confinement is unavailable, and how to mend it. */
  problem: z.object({ cause: z.string(), fix: z.string() }).optional(),
  /** What the operator should know of this backend before relying on it. */
  notice: z.string().optional(),
  /** Where a backend has to prove itself before a result says `full`. */
  probes: z.array(probeResultSchema).optional(),
  features: z.object({
    unix_socket_rules: z.boolean(),
    abstract_socket_scope: z.boolean(),
    session_loopback: z.boolean(),
    overlays: z.boolean(),
    process_limit: z.boolean(),
    memory_limit: z.boolean(),
  }),
});
export type SandboxHealth = z.infer<typeof sandboxHealthSchema>;
