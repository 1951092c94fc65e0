import { z } from 'zod';
import { fileChangeSchema } from './rehearsal';

export const changeCountsSchema = z.object({
  created: z.number(),
  changed: z.number(),
  deleted: z.number(),
});
export type ChangeCounts = z.infer<typeof changeCountsSchema>;

/** What the operator should know of an action's changes, beside their counts. */
export const checkpointNotesSchema = z.object({
  /** Why there is no checkpoint. What it changed is then unknown. */
  missing: z.string().optional(),
  /** Deleted files that git cannot bring back. */
  not_in_git: z.number().optional(),
});
export type CheckpointNotes = z.infer<typeof checkpointNotesSchema>;

export const recordedChangeSchema = fileChangeSchema.extend({
  added_lines: z.number().optional(),
  removed_lines: z.number().optional(),
  /** A file's size afterwards, or before its deletion. */
  bytes: z.number().optional(),
  not_in_git: z.boolean().optional(),
  /** Its earlier content was not kept. The note says why. */
  not_covered: z.boolean().optional(),
  /** Why the change may be another writer's. */
  doubt: z.string().optional(),
});
export type RecordedChange = z.infer<typeof recordedChangeSchema>;

/** What an execution, an edit, an undo, a turn or a session changed. */
export const changeReportSchema = z.object({
  changes: z.array(recordedChangeSchema),
  /** Of all changes, listed or not. */
  counts: changeCountsSchema,
  /** Why nothing is known. The counts then mean nothing. */
  missing: z.string().optional(),
  /** Where the list may fall short, such as a command of a turn that has no checkpoint. */
  limits: z.array(z.string()),
  /** The titles of the actions that have not ended. Their changes so far are listed. */
  running: z.array(z.string()).optional(),
  /** The dependency and build folders, in which changes are not looked for. */
  left_out: z.array(z.string()),
  /** Folders that came or went with several files, the outermost only. Each path ends in a slash. */
  folders: z.array(z.object({ path: z.string(), files: z.number() })).optional(),
  /** Whether every path is still as it was left. Absent unless it was asked for. */
  is_untouched: z.boolean().optional(),
});
export type ChangeReport = z.infer<typeof changeReportSchema>;

export const UNDO_EFFECTS = ['conflict', 'skip', 'merge', 'restore', 'remove'] as const;

export const undoStepSchema = z.object({
  path: z.string(),
  /** `conflict` and `skip` leave the file alone. */
  effect: z.enum(UNDO_EFFECTS),
  note: z.string().optional(),
  doubt: z.string().optional(),
  /** The path can run a program or widen permissions. */
  protected: z.boolean().optional(),
});
export type UndoStep = z.infer<typeof undoStepSchema>;

/** What an undo would do, or has done. */
export const undoPlanSchema = z.object({
  /** Present once it has been carried out. Undoing this id takes the undo back. */
  undo_id: z.string().optional(),
  steps: z.array(undoStepSchema),
  /** Of all steps, listed or not. */
  counts: z.record(z.enum(UNDO_EFFECTS), z.number()),
  /** How many of the changes may be another writer's. */
  doubtful: z.number(),
  /** What an undo cannot take back, and what else to know first. */
  caveats: z.array(z.string()),
  /** Differs as soon as any file would be written differently. */
  fingerprint: z.string(),
});
export type UndoPlan = z.infer<typeof undoPlanSchema>;

export const recordedActionSchema = z.object({
  id: z.string(),
  kind: z.enum(['execution', 'edit', 'undo', 'removal']),
  session_id: z.string(),
  workspace: z.string(),
  /** The start of a command's text, or a few words for another kind. */
  title: z.string(),
  at: z.number(),
});
export type RecordedAction = z.infer<typeof recordedActionSchema>;

/** One action's change to one path. */
export const pathChangeSchema = z.object({
  action: recordedActionSchema,
  ...recordedChangeSchema.pick({ kind: true, path: true, doubt: true }).shape,
});
export type PathChange = z.infer<typeof pathChangeSchema>;
