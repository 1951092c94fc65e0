import { z } from 'zod';
import { modeSchema, tierSchema } from '../boundary';
import { CLIENT_NAMES } from '../clients';
import { KIB } from '../limits';
import { id, method, nothing } from './method';
import { MAX_MESSAGE_CHARS } from './sessions';

export const WORKTREES_TOPIC = 'worktrees';
const MAX_TYPED_CHARS = 1024 * KIB;

const path = z.string().min(1).max(4096);
const prompt = z.string().trim().min(1).max(MAX_MESSAGE_CHARS);
const size = z.number().int().min(2).max(1000);

export const worktreeSchema = z.object({
  path: z.string(),
  /** The repository's main folder. */
  repository: z.string(),
  branch: z.string(),
  /** The commit that it began at. */
  base: z.string(),
  session_id: z.string(),
  created_at: z.number(),
});
export type Worktree = z.infer<typeof worktreeSchema>;

/** What would be lost, or left only on this machine, if a worktree were removed. */
const worktreeWorkSchema = z.object({
  uncommitted: z.array(z.string()),
  untracked: z.array(z.string()),
  /** Each as its short id and its subject. */
  unpushed: z.array(z.string()),
  /** Those of the files that are too large for a checkpoint, and repositories inside it. */
  not_kept: z.array(z.string()),
  /** Names exactly this work, so that a removal cannot take more than was shown. */
  digest: z.string(),
});
export type WorktreeWork = z.infer<typeof worktreeWorkSchema>;

export function holdsWork({ uncommitted, untracked, unpushed }: WorktreeWork): boolean {
  return uncommitted.length + untracked.length + unpushed.length > 0;
}

export const hostingApi = {
  /** The clients that are installed on this host. */
  'agents.clients': method({}, z.array(z.enum(CLIENT_NAMES))),
  'agents.start': method(
    {
      client: z.enum(CLIENT_NAMES),
      workspace: path,
      /** The new worktree's branch, or false for none. By default a repository gets a new one. */
      worktree: z.union([z.string().trim().min(1).max(200), z.literal(false)]).optional(),
      /** Makes the worktree although the repository has changes that it will not get. */
      allow_dirty: z.boolean().optional(),
      /** Runs confined, as a row, before the client starts. */
      set_up: z.string().trim().min(1).max(MAX_MESSAGE_CHARS).optional(),
      prompt: prompt.optional(),
      mode: modeSchema.optional(),
      tier: tierSchema.optional(),
      confine: z.boolean().optional(),
      /** The inbox's unanswered changes of the client's settings that it may start with. */
      accepted_changes: z.array(id).optional(),
      /** For the client, in place of the login shell's. It is never stored. */
      environment: z.record(z.string(), z.string()).optional(),
    },
    z.object({ session_id: z.string(), workspace: z.string() }),
  ),
  'agents.resume': method({ session_id: id }, nothing),
  'agents.stop': method({ session_id: id }, nothing),
  /** Typed into the client as soon as it is at an empty prompt. */
  'agents.prompt': method({ session_id: id, text: prompt }, nothing),
  'agents.dropReplies': method({ session_id: id }, nothing),
  'agents.type': method({ session_id: id, chars: z.string().max(MAX_TYPED_CHARS) }, nothing),
  'agents.resize': method({ session_id: id, columns: size, rows: size }, nothing),
  /**
   * The terminal's output after `cursor`, as soon as there is any. Without a cursor, or with one
   * that is too old, it gives what redraws the whole screen.
   */
  'agents.read': method(
    { session_id: id, cursor: id.optional() },
    z.object({ base64: z.string(), cursor: z.string(), done: z.boolean() }),
  ),
  'worktrees.list': method({}, z.array(worktreeSchema)),
  'worktrees.inspect': method({ path }, worktreeWorkSchema),
  /** One that holds work is removed only with the `digest` that `worktrees.inspect` gave. */
  'worktrees.remove': method(
    { path, digest: id.optional() },
    z.object({ undo_id: z.string().optional() }),
  ),
};
