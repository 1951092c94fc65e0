import { z } from 'zod';
import { executionSchema } from '../execution';
import { historyFilterSchema } from './history';
import { id, method, nothing } from './method';

export const MAX_PATTERN_CHARS = 1000;
export const MAX_ROWS_EACH_SIDE = 180;
export const MAX_FOUND = 10_000;

const offset = z.number().int().min(0);
const pattern = z.string().min(1).max(MAX_PATTERN_CHARS);

/** A line, or a piece of a long one. Its text has its escape sequences, and no newline. */
const rowSchema = z.object({
  offset: z.number(),
  line: z.number(),
  /** It is not the first piece of its line. */
  continues: z.boolean(),
  text: z.string(),
});
export type OutputRow = z.infer<typeof rowSchema>;

const placeSchema = z.union([
  z.strictObject({ line: z.number().int().min(1) }),
  z.strictObject({ offset }),
]);
export type OutputPlace = z.infer<typeof placeSchema>;

const rowsSchema = z.object({
  rows: z.array(rowSchema),
  /** The offset of the row that holds the place, or of the last row. */
  anchor: z.number(),
  /** Where the last of these rows ends. */
  end: z.number(),
  retained_bytes: z.number(),
});
export type OutputRows = z.infer<typeof rowsSchema>;

const findRequestSchema = z.object({
  text: pattern,
  at: offset.default(0),
  backwards: z.boolean().default(false),
});
export type FindRequest = z.output<typeof findRequestSchema>;

const matchesSchema = z.object({
  offsets: z.array(z.number()),
  /** Which of them is the first from the place on, or going backwards, the last before it. */
  index: z.number(),
  /** Otherwise there are `MAX_FOUND` or more, and these begin in or just before that one's row. */
  is_all: z.boolean(),
});
export type Matches = z.infer<typeof matchesSchema>;

const hitSchema = z.object({
  line: z.number(),
  /** Of the first match in the line. */
  offset: z.number(),
  /** The line around that match, as plain text. */
  text: z.string(),
  /** The start and end in `text` of each match. */
  ranges: z.array(z.tuple([z.number(), z.number()])),
});
export type Hit = z.infer<typeof hitSchema>;

const findingSchema = z.object({
  /** With only the start of a long command. */
  execution: executionSchema,
  hits: z.array(hitSchema),
  /** It has more matching lines than these. */
  more: z.boolean(),
});
export type Finding = z.infer<typeof findingSchema>;

const searchStepSchema = z.object({
  findings: z.array(findingSchema),
  /** What this step went through. */
  searched_executions: z.number(),
  searched_bytes: z.number(),
  /** The executions whose output is missing or damaged. */
  unreadable: z.array(z.string()),
});
export type SearchStep = z.infer<typeof searchStepSchema>;

/** A regular expression in ripgrep's syntax, or a plain text where it is `fixed`. */
export interface TypedPattern {
  pattern: string;
  fixed?: boolean;
}

export const outputApi = {
  /** The rows around a place. Where rows begin does not depend on the place. */
  'output.rows': method(
    {
      execution_id: id,
      at: placeSchema,
      each_side: z.number().int().min(0).max(MAX_ROWS_EACH_SIDE),
    },
    rowsSchema,
  ),
  /** Where a text occurs, in any case unless it has a capital. */
  'output.find': method({ execution_id: id, ...findRequestSchema.shape }, matchesSchema),
  /** Looks for a `TypedPattern`, in any case unless it has a capital. */
  'search.start': method(
    { pattern, fixed: z.boolean().optional(), filter: historyFilterSchema.default({}) },
    z.object({ id }),
  ),
  /** The next executions, newest first; null after the last. It goes only as fast as it is pulled. */
  'search.next': method({ id }, searchStepSchema.nullable()),
  'search.cancel': method({ id }, nothing),
};
