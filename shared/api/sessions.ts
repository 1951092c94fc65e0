import { z } from 'zod';
import { modeSchema, tierSchema } from '../boundary';
import { executionSchema } from '../execution';
import { ownerSchema, sessionSchema } from '../session';
import { transcriptEventSchema } from '../transcript-event';
import { id, method, nothing } from './method';

export const MAX_MESSAGE_CHARS = 8000;
const name = z.string().trim().min(1, 'a name needs more than spaces').max(200);

export const ACTIVITY_BARS = { count: 15, periodMs: 60_000 };
const activityBarSchema = z.object({ executions: z.number(), failures: z.number() });
export type ActivityBar = z.infer<typeof activityBarSchema>;

export const sessionsApi = {
  'sessions.list': method({}, z.array(sessionSchema)),
  'sessions.create': method(
    {
      workspace: z.string().min(1),
      mode: modeSchema.optional(),
      tier: tierSchema.optional(),
      name: name.optional(),
      demo: z.boolean().optional(),
    },
    sessionSchema,
  ),
  'sessions.update': method(
    {
      session_id: id,
      mode: modeSchema.optional(),
      tier: tierSchema.optional(),
      /** Goes back to the default tier, which `full-access` lifts. */
      unpin_tier: z.literal(true).optional(),
      name: name.optional(),
      archived: z.boolean().optional(),
    },
    /** `older_authority` lists running commands that the new settings would not have allowed. */
    z.object({ session: sessionSchema, older_authority: z.array(executionSchema) }),
  ),
  /** For each session that ran anything lately, its last periods, oldest first. */
  'sessions.activity': method({}, z.record(z.string(), z.array(activityBarSchema))),
  'sessions.close': method({ session_id: id }, sessionSchema),
  /** The operator's own words: a prompt where the client can be given one, and otherwise mail. */
  'sessions.reply': method({ session_id: id, text: z.string() }, nothing),
  /** Drops a message in an agent's mailbox. A repeated `key` drops nothing. */
  'sessions.send': method(
    {
      session_id: id,
      owner: ownerSchema.optional(),
      text: z.string().min(1).max(MAX_MESSAGE_CHARS),
      key: id.optional(),
    },
    /** A `duplicate` has a key that the session has had, and is dropped. */
    z.object({ status: z.enum(['sent', 'duplicate']) }),
  ),
  /** The newest events before the id `before`, oldest first, with the executions that they name. */
  'sessions.transcript': method(
    {
      session_id: id,
      owner: ownerSchema.optional(),
      before: z.number().optional(),
      limit: z.number().int().min(1).max(2000).default(200),
    },
    z.object({
      events: z.array(transcriptEventSchema),
      executions: z.array(executionSchema),
      has_older: z.boolean(),
    }),
  ),
};
