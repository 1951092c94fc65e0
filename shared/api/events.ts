import { z } from 'zod';
import { cardSchema } from '../approval';
import { sandboxHealthSchema } from '../boundary';
import { executionSchema } from '../execution';
import { inboxItemSchema } from '../inbox';
import { sessionSchema } from '../session';
import { transcriptEventSchema } from '../transcript-event';

/** Something that the operator should know until it is mended or dismissed. */
export const alertSchema = z.object({
  id: z.string(),
  severity: z.enum(['warning', 'error']),
  text: z.string(),
  session_id: z.string().optional(),
  /** It needs a decision, so it is an item of the inbox too, which outlives a restart. */
  in_inbox: z.boolean().optional(),
});
export type Alert = z.infer<typeof alertSchema>;

export const statusSchema = z.object({
  sandbox: sandboxHealthSchema,
  /** New commands of every session queue. */
  paused: z.boolean(),
  /** Work is running that the machine should stay awake for. */
  keep_awake: z.boolean(),
  alerts: z.array(alertSchema),
  /** The user's home folder on that host, for showing paths as `~/...`. */
  home: z.string(),
});
export type Status = z.infer<typeof statusSchema>;

/** What live Eval may ask of the window. `save` and `restore` bracket an evaluation. */
export const viewRequestSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('save'), token: z.string() }),
  z.object({ action: z.literal('restore'), token: z.string() }),
  z.object({
    action: z.literal('select'),
    session_id: z.string(),
    execution_id: z.string().optional(),
  }),
]);
export type ViewRequest = z.infer<typeof viewRequestSchema>;

export const operatorEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), session: sessionSchema }),
  /** Its client left before anything had happened in it. */
  z.object({ type: z.literal('session_removed'), id: z.string() }),
  z.object({ type: z.literal('execution'), execution: executionSchema }),
  /** Output grew. Whoever shows it reads what it needs, at its own pace. */
  z.object({
    type: z.literal('progress'),
    execution_id: z.string(),
    output_bytes: z.number(),
    output_lines: z.number(),
  }),
  z.object({ type: z.literal('card'), card: cardSchema }),
  z.object({ type: z.literal('card_closed'), id: z.string() }),
  z.object({ type: z.literal('item'), item: inboxItemSchema }),
  z.object({ type: z.literal('item_closed'), id: z.string() }),
  z.object({ type: z.literal('transcript'), event: transcriptEventSchema }),
  z.object({ type: z.literal('status'), status: statusSchema }),
  /** A list that screens fetch for themselves, such as `rules` or `tasks`, is out of date. */
  z.object({ type: z.literal('changed'), topic: z.string() }),
  z.object({ type: z.literal('view'), request: viewRequestSchema }),
]);
export type OperatorEvent = z.infer<typeof operatorEventSchema>;

/** Consecutive events; the first has the number `first`. A gap calls for a new snapshot. */
export const eventBatchSchema = z.object({
  first: z.number(),
  events: z.array(operatorEventSchema),
});
export type EventBatch = z.infer<typeof eventBatchSchema>;

/** The live state after event number `sequence`. */
export const snapshotSchema = z.object({
  sequence: z.number(),
  status: statusSchema,
  sessions: z.array(sessionSchema),
  /** Every execution that has not finished. */
  executions: z.array(executionSchema),
  cards: z.array(cardSchema),
  /** A remote host with an older Watchdeck sends none. */
  items: z.array(inboxItemSchema).optional(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;
