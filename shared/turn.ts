import { z } from 'zod';
import { questionSchema } from './inbox';
import { fileChangeSchema } from './rehearsal';
import { tokensSchema } from './session';

export const MAX_TOOL_PATHS = 1000;

const name = z.string().min(1).max(200);
const paths = z.array(z.string().min(1).max(4096)).min(1).max(MAX_TOOL_PATHS);

/** What one of a client's own tools is about to do. A relative path lies in the workspace. */
export const toolUseSchema = z.discriminatedUnion('kind', [
  /** `diff` is what the agent means to change, for a card to show. */
  z.object({ kind: z.literal('edit'), paths, diff: z.string().optional() }),
  /** Of files, or of the names in folders. */
  z.object({ kind: z.literal('read'), paths }),
  /** Through the contents of all that lies under the paths. */
  z.object({ kind: z.literal('search'), paths, pattern: z.string() }),
  z.object({ kind: z.literal('fetch'), target: z.string() }),
]);
export type ToolUse = z.infer<typeof toolUseSchema>;

/** `call_id` is the client's name for the call, which its later reports repeat. */
export const clientToolCallSchema = z.object({ call_id: name, tool: name, use: toolUseSchema });
export type ClientToolCall = z.infer<typeof clientToolCallSchema>;

/** `pass` leaves the call to the client's own checks. `allow` means that the operator allowed it. */
export const gateAnswerSchema = z.discriminatedUnion('verdict', [
  z.object({ verdict: z.enum(['pass', 'allow']) }),
  z.object({ verdict: z.literal('deny'), reason: z.string() }),
]);
export type GateAnswer = z.infer<typeof gateAnswerSchema>;

const promptBase = z.object({ call_id: name.optional(), text: z.string() });

/** A client's own prompt, which the operator can answer from the inbox. */
export const clientPromptSchema = z.discriminatedUnion('kind', [
  promptBase.extend({ kind: z.literal('permission'), tool: name, diff: z.string().optional() }),
  promptBase.extend({ kind: z.literal('question'), questions: z.array(questionSchema).min(1) }),
  promptBase.extend({ kind: z.literal('plan') }),
]);
export type ClientPrompt = z.infer<typeof clientPromptSchema>;

export const promptAnswerSchema = z.discriminatedUnion('verb', [
  z.object({ verb: z.literal('approve') }),
  z.object({ verb: z.literal('deny'), note: z.string().optional() }),
  z.object({ verb: z.literal('answer'), answers: z.array(z.string()) }),
]);
export type PromptAnswer = z.infer<typeof promptAnswerSchema>;

/** `lost` is a turn whose client went away, or whose end was never reported. */
export const turnEndingSchema = z.enum(['finished', 'interrupted', 'failed', 'lost']);
export type TurnEnding = z.infer<typeof turnEndingSchema>;

/** What a client says of itself. None of it changes a boundary. */
export const agentReportSchema = z.discriminatedUnion('kind', [
  /** The client has started, and will report its turns. */
  z.object({ kind: z.literal('ready') }),
  /** A turn begins. With no text, the client began it by itself, as after a wake-up. */
  z.object({ kind: z.literal('prompt'), text: z.string().optional() }),
  z.object({ kind: z.literal('tool_end'), call_id: name, error: z.string().optional() }),
  /** It shows a prompt that can be answered only in its terminal. */
  promptBase.extend({ kind: z.literal('waiting'), diff: z.string().optional() }),
  z.object({
    kind: z.literal('turn_end'),
    ending: turnEndingSchema.default('finished'),
    message: z.string().optional(),
    /** Of this turn alone. */
    tokens: tokensSchema.optional(),
  }),
]);
export type AgentReport = z.input<typeof agentReportSchema>;

/** The transcript's events about turns. Their texts are absent where they are not kept. */
export const turnDetailSchemas = [
  z.object({
    kind: z.literal('prompt'),
    turn_id: z.string(),
    by: z.enum(['operator', 'client']),
    text: z.string().optional(),
  }),
  z.object({
    kind: z.literal('turn_end'),
    turn_id: z.string(),
    ending: turnEndingSchema,
    text: z.string().optional(),
    tokens: tokensSchema.optional(),
  }),
  /** One of the client's own tools changed files, or failed to. */
  z.object({
    kind: z.literal('edit'),
    edit_id: z.string(),
    turn_id: z.string().optional(),
    tool: z.string(),
    /** The paths that it named. */
    target: z.string(),
    changes: z.array(fileChangeSchema),
    error: z.string().optional(),
  }),
  /** One of the client's own tools read, searched or fetched something. */
  z.object({
    kind: z.literal('lookup'),
    lookup_id: z.string(),
    action: z.enum(['read', 'search', 'fetch']),
    tool: z.string(),
    target: z.string(),
    error: z.string().optional(),
  }),
  /** The client's own question or plan. `answer` is absent where it was answered in the client. */
  z.object({
    kind: z.literal('asked'),
    about: z.enum(['question', 'plan']),
    text: z.string().optional(),
    answer: z.string().optional(),
  }),
  /** The operator took back changes of the action, turn or session with the id `undone`. */
  z.object({
    kind: z.literal('undo'),
    undo_id: z.string(),
    undone: z.string(),
    /** The files that it wrote. */
    target: z.string(),
  }),
] as const;
export type TurnDetail = z.infer<(typeof turnDetailSchemas)[number]>;
export type TurnDetailOf<Kind extends TurnDetail['kind']> = Extract<TurnDetail, { kind: Kind }>;
