import { z } from 'zod';
import { decisionSchema } from '../approval';
import { turnDetailSchemas } from '../turn';

/** One event of a turn, as history lists and exports it. */
export const turnRecordSchema = z.object({
  id: z.number(),
  at: z.number(),
  session_id: z.string(),
  session_name: z.string(),
  workspace: z.string(),
  owner: z.string(),
  detail: z.discriminatedUnion('kind', turnDetailSchemas),
  /** Of a file tool's call that raised a card or was refused. */
  decisions: z.array(decisionSchema),
});
export type TurnRecord = z.infer<typeof turnRecordSchema>;
