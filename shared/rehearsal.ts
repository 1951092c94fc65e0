import { z } from 'zod';
import { formatCount } from './display/quantities';

export const REHEARSAL_CAVEAT =
  'A rehearsal is evidence and no guarantee: the real run has more reach, and may behave differently.';

export const CHANGE_KINDS = ['deleted', 'changed', 'created'] as const;

/** Its path and its diff are the agent's text. */
export const fileChangeSchema = z.object({
  kind: z.enum(CHANGE_KINDS),
  /** Relative to the workspace, or absolute where it lies outside. A folder's ends in a slash. */
  path: z.string(),
  /** Unified hunks. */
  diff: z.string().optional(),
  /** What a diff cannot show, such as a new mode, or why there is none. */
  note: z.string().optional(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

/** What a command did when nothing that it did was real. */
export const rehearsalSchema = z.object({
  ending: z.enum(['exited', 'signaled', 'timed_out']),
  exit_code: z.number().optional(),
  signal: z.string().optional(),
  wall_ms: z.number(),
  /** The end of what it printed. */
  output: z.string(),
  omitted_bytes: z.number(),
  changes: z.array(fileChangeSchema),
  /** Of all changes, listed or not. */
  counts: z.record(z.enum(CHANGE_KINDS), z.number()),
  /** What it did to branches, in sentences, such as a commit that it made. They quote the agent. */
  git: z.array(z.string()).optional(),
  /** The destinations that it tried through the proxy, which refused them all. */
  hosts: z.array(z.string()),
  /** Where this rehearsal falls short of the real run, or of a whole account. */
  limits: z.array(z.string()),
});
export type Rehearsal = z.infer<typeof rehearsalSchema>;

/** Git's own records, which say nothing to a person that `git` does not say better. */
const GIT_BOOKKEEPING =
  /(^|\/)\.git\/(worktrees\/[^/]+\/)?(objects\/|logs\/|refs\/heads\/|(index|COMMIT_EDITMSG|ORIG_HEAD)$)/;

/** The changes to show a person. Where branches moved, the sentences stand for git's own files. */
export function changesWorthListing({ changes, git }: Rehearsal): FileChange[] {
  return git?.length ? changes.filter(({ path }) => !GIT_BOOKKEEPING.test(path)) : changes;
}

export function describeRehearsalEnding({ ending, exit_code, signal }: Rehearsal): string {
  if (ending === 'timed_out') return 'ran out of time';
  return ending === 'exited' ? `exit ${exit_code}` : `ended by ${signal}`;
}

/** Such as `2 files deleted, 1 created`. */
export function describeChangeCounts(rehearsal: Rehearsal): string {
  const listed = changesWorthListing(rehearsal);
  const counts = { ...rehearsal.counts };
  for (const change of rehearsal.changes) if (!listed.includes(change)) counts[change.kind] -= 1;
  return describeCounts(counts, rehearsal.git?.length ? ['moves a branch'] : []);
}

export function describeCounts(counts: Rehearsal['counts'], leading: string[] = []): string {
  const phrases = CHANGE_KINDS.filter((kind) => counts[kind] > 0).map((kind, index) =>
    index === 0 ? `${formatCount(counts[kind], 'file')} ${kind}` : `${counts[kind]} ${kind}`,
  );
  return [...leading, ...phrases].join(', ') || 'no file changed';
}
