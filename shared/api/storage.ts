import { z } from 'zod';
import { historyFilterSchema, moment } from './history';
import { method } from './method';

const cleanupSelectionSchema = historyFilterSchema.extend({
  /** A fixed time, so that a clean-up removes no more than its dry run showed. */
  finished_before: moment,
});
export type CleanupSelection = z.infer<typeof cleanupSelectionSchema>;

const amount = { executions: z.number(), bytes: z.number() };

const cleanupReportSchema = z.object({
  dry_run: z.boolean(),
  ...amount,
  /** The prompts, messages and edits whose text or diff goes. */
  turn_rows: z.number().optional(),
  /** The checkpoints that go too: how many actions had them, and the space that they free. */
  checkpoints: z.object({ actions: z.number(), bytes: z.number() }).optional(),
  /** Those with the most output, largest first. */
  sessions: z.array(z.object({ session_id: z.string(), name: z.string(), ...amount })),
});
export type CleanupReport = z.infer<typeof cleanupReportSchema>;

const cacheSelectionSchema = historyFilterSchema.pick({ workspace: true }).extend({
  used_before: moment.optional(),
  /** Those of a dry run, so that a clean-up removes no other. */
  ids: z.array(z.string()).optional(),
});
export type CacheSelection = z.infer<typeof cacheSelectionSchema>;

const cacheCleanupReportSchema = z.object({
  dry_run: z.boolean(),
  /** Of those that are not in use. */
  bytes: z.number(),
  /** Largest first. */
  caches: z.array(
    z.object({
      id: z.string(),
      /** The repository's folder, where it is known. */
      owner: z.string().optional(),
      owner_exists: z.boolean(),
      used_at: z.number(),
      bytes: z.number(),
      /** A running command has it, so it stays. */
      in_use: z.boolean(),
    }),
  ),
});
export type CacheCleanupReport = z.infer<typeof cacheCleanupReportSchema>;

export const storageApi = {
  'storage.usage': method(
    {},
    z.object({
      output_bytes: z.number(),
      quota_bytes: z.number(),
      database_bytes: z.number(),
      free_bytes: z.number(),
      retention_days: z.number().optional(),
    }),
  ),
  /** Removes the output of finished executions, and keeps their records. */
  'storage.cleanup': method(
    { ...cleanupSelectionSchema.shape, dry_run: z.boolean().default(true) },
    cleanupReportSchema,
  ),
  /** Removes what commands have put into their repositories' package caches. */
  'storage.cleanup_caches': method(
    { ...cacheSelectionSchema.shape, dry_run: z.boolean().default(true) },
    cacheCleanupReportSchema,
  ),
};
