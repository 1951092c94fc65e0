import { z } from 'zod';
import { noticeSchema } from './notice';
import { turnDetailSchemas } from './turn';

const failureSchema = z.object({ code: z.string(), message: z.string() });

const detailSchema = z.discriminatedUnion('kind', [
  /** An execution was requested. */
  z.object({ kind: z.literal('execution'), execution_id: z.string() }),
  /** An execution that had yielded finished. */
  z.object({ kind: z.literal('completion'), execution_id: z.string() }),
  z.object({
    kind: z.literal('control'),
    action: z.enum(['poll', 'input', 'interrupt', 'stop']),
    by: z.enum(['agent', 'operator']),
    execution_id: z.string(),
    chars: z.string().optional(),
    error: failureSchema.optional(),
  }),
  /** A `ToolCall`; its children name it in `parent_id`. */
  z.object({ kind: z.literal('batch'), count: z.number() }),
  /** A call that starts and controls nothing, or that was refused before it could. */
  z.object({ kind: z.literal('call'), tool: z.string(), error: failureSchema.optional() }),
  /** Mail was posted to the owner. */
  z.object({ kind: z.literal('notice'), notice: noticeSchema }),
  ...turnDetailSchemas,
]);
export type TranscriptDetail = z.infer<typeof detailSchema>;

/** Something that happened in a session. Ids grow with time. */
export const transcriptEventSchema = z.object({
  id: z.number(),
  session_id: z.string(),
  owner: z.string(),
  at: z.number(),
  parent_id: z.number().optional(),
  detail: detailSchema,
});
export type TranscriptEvent = z.infer<typeof transcriptEventSchema>;

/** A tool call as the agent made it, and the text that it got back. */
export const toolRecordSchema = z.object({
  id: z.number(),
  at: z.number(),
  owner: z.string(),
  tool: z.string(),
  input: z.string(),
  result: z.string(),
  is_error: z.boolean(),
});
export type ToolRecord = z.infer<typeof toolRecordSchema>;
