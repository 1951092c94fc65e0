import { z } from 'zod';
import { networkSchema, tierSchema } from './boundary';
import { CLIENT_NAMES } from './clients';
import { executionSchema } from './execution';

/** What becomes of a slot that passed while Watchdeck was closed, asleep or paused. */
export const missedPolicySchema = z.enum(['once', 'skip']);

/** A task as `tasks.yml` spells it. The supervisor checks how the fields go together. */
export const taskFieldsSchema = z.strictObject({
  name: z.string(),
  workspace: z.string().optional(),
  sandbox: tierSchema.optional(),
  every: z.string().optional(),
  cron: z.string().optional(),
  timezone: z.string().optional(),
  missed: missedPolicySchema.optional(),
  enabled: z.boolean().optional(),
  timeout: z.string().optional(),
  command: z.string().optional(),
  network: networkSchema.optional(),
  agent: z.enum(CLIENT_NAMES).optional(),
  prompt: z.string().optional(),
  args: z.array(z.string()).optional(),
  confine: z.boolean().optional(),
  session: z.string().optional(),
  message: z.string().optional(),
});
export type TaskFields = z.infer<typeof taskFieldsSchema>;
export type TaskField = keyof TaskFields;
export const TASK_FIELDS = taskFieldsSchema.keyof().options;

/** New values for some fields. Null removes one. */
export type TaskChanges = { [Field in TaskField]?: TaskFields[Field] | null };
export const taskChangesSchema: z.ZodType<TaskChanges, TaskChanges> = z.strictObject(
  Object.fromEntries(TASK_FIELDS.map((field) => [field, taskFieldsSchema.shape[field].nullish()])),
);

export type TaskAction = 'command' | 'agent' | 'message';

/** The fields that each action needs, and the further ones that it can use. */
export const ACTION_FIELDS: Record<TaskAction, { needed: TaskField[]; optional: TaskField[] }> = {
  command: { needed: ['command', 'workspace'], optional: ['network', 'timeout'] },
  agent: { needed: ['agent', 'prompt', 'workspace'], optional: ['args', 'confine', 'timeout'] },
  message: { needed: ['message', 'session'], optional: ['workspace'] },
};
const TASK_ACTIONS = Object.keys(ACTION_FIELDS) as TaskAction[];

/** The fields that belong to other actions only. */
export function fieldsForeignTo(action: TaskAction): TaskField[] {
  const fieldsOf = (each: TaskAction): TaskField[] => Object.values(ACTION_FIELDS[each]).flat();
  const own = fieldsOf(action);
  return [...new Set(TASK_ACTIONS.flatMap(fieldsOf))].filter((field) => !own.includes(field));
}

export function actionOf(task: TaskChanges): TaskAction | undefined {
  return TASK_ACTIONS.find((action) => typeof task[action] === 'string');
}

/** One run of a task, or a stretch of slots that got none. */
export const taskRunSchema = z.object({
  id: z.number(),
  task: z.string(),
  /** `catch_up` is the one late run for missed slots. */
  trigger: z.enum(['schedule', 'catch_up', 'manual']),
  status: z.enum(['running', 'succeeded', 'failed', 'stopped', 'lost', 'skipped']),
  at: z.number(),
  /** The moment of the schedule that it stands for: the last, where several were skipped. */
  slot: z.number().optional(),
  first_slot: z.number().optional(),
  /** Why it was skipped, was late or could not start. */
  reason: z.string().optional(),
  session_id: z.string().optional(),
  execution: executionSchema.optional(),
});
export type TaskRun = z.infer<typeof taskRunSchema>;

export const taskSchema = z.object({
  ...taskFieldsSchema.shape,
  /** What its runs are pinned to. */
  tier: tierSchema,
  tier_source: z.string(),
  /** Its schedule in words. */
  schedule: z.string().optional(),
  next_run_at: z.number().optional(),
  /** Why its schedule fires nothing at present. */
  held: z.string().optional(),
  /** The latest run that was not skipped. */
  last_run: taskRunSchema.optional(),
  /** The slots that were skipped since then. */
  last_skip: taskRunSchema.optional(),
});
export type Task = z.infer<typeof taskSchema>;
