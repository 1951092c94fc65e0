import { z } from 'zod';
import { historyFilterSchema, moment } from './history';
import { method } from './method';

const cleanupSelectionSchema = historyFilterSchema
  .pick({ session_id: true, workspace: true })
  .extend({
    /** A fixed time, so that a clean-up removes no more than its dry run showed. */
    finished_before: moment,
  });
export type CleanupSelection = z.infer<typeof cleanupSelectionSchema>;

const amount = { executions: z.number(), bytes: z.number() };

const cleanupReportSchema = z.object({
  dry_run: z.boolean(),
  ...amount,
  /** Those with the most output, largest first. */
  sessions: z.array(z.object({ session_id: z.string(), name: z.string(), ...amount })),
});
export type CleanupReport = z.infer<typeof cleanupReportSchema>;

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
};
