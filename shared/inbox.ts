import { z } from 'zod';
import { type Card, cardSchema } from './approval';

const itemBaseSchema = z.object({
  id: z.string(),
  session_id: z.string().optional(),
  /** What it is about. Often an agent's own words, so it is only ever shown as text. */
  text: z.string(),
  created_at: z.number(),
});

export const questionSchema = z.object({
  text: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  /** Several options may be chosen together. */
  multiple: z.boolean().optional(),
});
export type AgentQuestion = z.infer<typeof questionSchema>;

/** Something that waits for the operator, and is not a card. */
export const inboxItemSchema = z.discriminatedUnion('kind', [
  /** A client's own prompt for one of its tools. */
  itemBaseSchema.extend({
    kind: z.literal('permission'),
    tool: z.string(),
    diff: z.string().optional(),
  }),
  itemBaseSchema.extend({ kind: z.literal('question'), questions: z.array(questionSchema) }),
  /** Its text is the plan. */
  itemBaseSchema.extend({ kind: z.literal('plan') }),
  /** A prompt that can be answered only in the client. */
  itemBaseSchema.extend({ kind: z.literal('waiting'), diff: z.string().optional() }),
  /** A turn has ended, and its text is the agent's last message. */
  itemBaseSchema.extend({
    kind: z.literal('finished'),
    turn_id: z.string().optional(),
    /** Why a reply will not reach the model as the operator's own prompt. */
    reply_note: z.string().optional(),
  }),
  /** A command's terminal waits for input, and its text is the prompt. */
  itemBaseSchema.extend({ kind: z.literal('terminal'), execution_id: z.string() }),
  /** A file that can run a program or widen permissions has changed, and its text says how. */
  itemBaseSchema.extend({
    kind: z.literal('protected_change'),
    path: z.string(),
    diff: z.string().optional(),
    /** Where the file is kept, once it has been set aside. */
    set_aside: z.string().optional(),
    /** The client whose settings it is among, and the folder that those are for. */
    settings_of: z.object({ client: z.string(), folder: z.string() }).optional(),
  }),
  itemBaseSchema.extend({
    kind: z.literal('alert'),
    alert_id: z.string().optional(),
    /** The turn that failed or was lost. The session's next prompt clears such an alert. */
    turn_id: z.string().optional(),
  }),
]);
export type InboxItem = z.infer<typeof inboxItemSchema>;

type Draft<Each> = Each extends InboxItem ? Omit<Each, 'id' | 'created_at'> : never;
export type InboxItemDraft = Draft<InboxItem>;

/** A card or an item, as `watchdeck inbox` lists them. */
export const inboxEntrySchema = z.union([
  inboxItemSchema,
  z.intersection(cardSchema, z.object({ text: z.string() })),
]);
export type InboxEntry = z.infer<typeof inboxEntrySchema>;

export function isCard(entry: Card | InboxItem): entry is Card {
  return 'grants' in entry;
}

/** What the operator does with an item. Each has the command of the same name. */
export type ItemResponse =
  | { verb: 'approve' }
  | { verb: 'deny'; note?: string }
  /** One text for each question, or the one text of a reply. */
  | { verb: 'answer'; answers: string[] }
  | { verb: 'dismiss' };
