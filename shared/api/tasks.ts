import { z } from 'zod';
import { tierSchema } from '../boundary';
import { taskChangesSchema, taskFieldsSchema, taskRunSchema, taskSchema } from '../task';
import { id, method, nothing } from './method';

export const TASKS_TOPIC = 'tasks';
export const MAX_LISTED_RUNS = 1000;

export const tasksApi = {
  /** With a `problem`, the file is invalid and the tasks are those of its last good version. */
  'tasks.list': method(
    {},
    z.object({ path: z.string(), problem: z.string().optional(), tasks: z.array(taskSchema) }),
  ),
  'tasks.add': method(taskFieldsSchema.shape, taskSchema),
  /** A new action or kind of schedule replaces the old one. */
  'tasks.update': method(
    { name: id, changes: taskChangesSchema, confirmed_tier: tierSchema.optional() },
    taskSchema,
  ),
  /** The tier that a task with these fields would get. */
  'tasks.tier': method(
    taskFieldsSchema.pick({ name: true, workspace: true, sandbox: true }).shape,
    taskSchema.pick({ tier: true, tier_source: true }),
  ),
  'tasks.remove': method({ name: id }, nothing),
  /** Starts a run now, apart from the schedule. With `wait`, answers once it is over. */
  'tasks.run': method({ name: id, wait: z.boolean().default(false) }, taskRunSchema),
  /** Newest first. A task that was removed keeps its runs. */
  'tasks.runs': method(
    { name: id, limit: z.number().int().min(1).max(MAX_LISTED_RUNS).default(20) },
    z.array(taskRunSchema),
  ),
};
