import { z } from 'zod';
import { auditRecordSchema } from '../audit/record';
import { turnRecordSchema } from '../audit/turn-records';
import { sandboxReportSchema } from '../boundary';
import { MINUTE_MS } from '../display/quantities';
import { endingSchema, executionSchema, outcomeSchema } from '../execution';
import { id, method } from './method';

/** Every time zone's hours are made of whole quarter hours. Part of the storage format. */
export const ACTIVITY_PERIOD_MS = 15 * MINUTE_MS;

export const MAX_COUNTED = 10_000;

export const moment = z.number().int();

export const historyFilterSchema = z.strictObject({
  session_id: id.optional(),
  workspace: z.string().min(1).max(4096).optional(),
  /** Every run of this task. */
  task: id.optional(),
  outcome: outcomeSchema.optional(),
  ending: endingSchema.optional(),
  enforcement: sandboxReportSchema.shape.enforcement.optional(),
  /** Asked for at or after this time. */
  since: moment.optional(),
  /** Asked for before this time. */
  until: moment.optional(),
  /** Each of its words begins a word of the command or its description, in any case. */
  search: z.string().max(1000).optional(),
});
export type HistoryFilter = z.infer<typeof historyFilterSchema>;

/** Here each word of `search` may stand anywhere in a text, a path or a diff. */
const turnFilterSchema = historyFilterSchema.pick({
  session_id: true,
  workspace: true,
  since: true,
  until: true,
  search: true,
});
export type TurnFilter = z.infer<typeof turnFilterSchema>;

const periodSchema = z.object({ start: z.number(), executions: z.number(), failures: z.number() });
export type Period = z.infer<typeof periodSchema>;

const pageRequest = {
  ...historyFilterSchema.shape,
  /** The `next` of the page before. */
  before: z.number().int().optional(),
  limit: z.number().int().min(1).max(10_000).default(50),
};

/** A page can be short, or empty. There is more for as long as it has a `next`. */
const next = z.number().optional();

export const historyApi = {
  /** Newest first. */
  'history.list': method(pageRequest, z.object({ executions: z.array(executionSchema), next })),
  /** The same executions with their decisions, and with recognizable secrets masked. */
  'history.audit': method(pageRequest, z.object({ records: z.array(auditRecordSchema), next })),
  /** Counting stops at `MAX_COUNTED`, so that it stays quick. */
  'history.count': method(historyFilterSchema.shape, z.number()),
  /** Prompts, closing words, questions and the calls of clients' own tools, newest first. */
  'history.turns': method(
    { ...turnFilterSchema.shape, before: pageRequest.before, limit: pageRequest.limit },
    z.object({ records: z.array(turnRecordSchema), next }),
  ),
  'history.activity': method({ since: moment, until: moment }, z.array(periodSchema)),
  /** What history can be filtered by: open sessions, closed ones, then runs of tasks. */
  'history.sessions': method(
    {},
    z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        workspace: z.string(),
        task: z.string().optional(),
      }),
    ),
  ),
};
