import { MAX_MESSAGE_CHARS } from '@shared/api/sessions';
import { type Network, networkSchema, type Tier, tierSchema } from '@shared/boundary';
import { CLIENT_NAMES } from '@shared/clients';
import { messageOf } from '@shared/errors';
import {
  ACTION_FIELDS,
  actionOf,
  fieldsForeignTo,
  missedPolicySchema,
  type TaskFields,
  taskFieldsSchema,
} from '@shared/task';
import { z } from 'zod';
import { fullPath, keyword } from '../../base/config/fields';
import { normalizeHost } from '../../engine/permissions/hosts';
import { parseDuration } from './duration';
import { cronSchedule, resolveTimeZone } from './schedule';

const MAX_TASKS = 500;
/** A prompt is one argument of the client, and even in four-byte characters this fits in one. */
const MAX_TEXT_CHARS = 30_000;

/** These hold wherever the operator's own `tier_defaults` match nothing. */
export const SHIPPED_TIER_DEFAULTS: Record<string, Tier> = { '*-opensource-task': 'read-only' };

/** What `check` throws becomes the issue. */
function issueFrom<Value>(
  check: (value: Value) => unknown,
): (value: Value, context: z.RefinementCtx) => void {
  return (value, context) => {
    try {
      check(value);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error).replace(/\.$/, '') });
    }
  };
}

function textThat(check: (text: string) => unknown): z.ZodString {
  return z.string().superRefine(issueFrom(check));
}

function wording(maxChars: number): z.ZodString {
  return z.string().max(maxChars).regex(/\S/, 'it is empty');
}

function checkCron(pattern: string): void {
  if (cronSchedule(pattern)(0) === undefined) throw new Error(`"${pattern}" never falls due`);
}

function checkHosts(network: Network): void {
  if (Array.isArray(network)) for (const host of network) normalizeHost(host);
}

function checkCombination(task: TaskFields, context: z.RefinementCtx): void {
  const refuse = (path: string[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  if (task.every !== undefined && task.cron !== undefined) {
    refuse(['cron'], 'a task has every or cron, and not both');
  }
  const action = actionOf(task);
  if (action === undefined) {
    refuse([], 'it needs an action: command, or agent with prompt, or message with session');
    return;
  }
  for (const field of fieldsForeignTo(action)) {
    if (task[field] !== undefined)
      refuse([field], `it does not go with ${action}. Keep one action`);
  }
  for (const field of ACTION_FIELDS[action].needed) {
    if (task[field] !== undefined) continue;
    const message = `a task with ${action} needs it`;
    context.addIssue({ code: 'invalid_type', expected: 'string', path: [field], message });
  }
}

export const taskEntrySchema = taskFieldsSchema
  .extend({
    name: z
      .string()
      .trim()
      .max(100)
      .regex(
        /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u,
        'use letters, digits, spaces, ".", "_" and "-"',
      ),
    workspace: fullPath.optional(),
    sandbox: keyword(tierSchema).optional(),
    every: textThat(parseDuration).optional(),
    cron: textThat(checkCron).optional(),
    timezone: textThat(resolveTimeZone).optional(),
    missed: keyword(missedPolicySchema).optional(),
    timeout: textThat(parseDuration).optional(),
    command: wording(MAX_TEXT_CHARS).optional(),
    network: z
      .union(networkSchema.options, 'give true, or a list of hosts such as [example.com]')
      .superRefine(issueFrom(checkHosts))
      .optional(),
    agent: keyword(z.enum(CLIENT_NAMES)).optional(),
    prompt: wording(MAX_TEXT_CHARS).optional(),
    message: wording(MAX_MESSAGE_CHARS).optional(),
  })
  .superRefine(checkCombination);

function checkNames(tasks: TaskFields[], context: z.RefinementCtx): void {
  for (const [index, { name }] of tasks.entries()) {
    if (tasks.findIndex((other) => other.name === name) === index) continue;
    const message = `there is already a task called "${name}"`;
    context.addIssue({ code: 'custom', path: [index, 'name'], message });
  }
}

/** `tasks.yml`. */
export const tasksFileSchema = z.strictObject({
  tier_defaults: z.record(z.string().min(1), keyword(tierSchema)).default({}),
  tasks: z.array(taskEntrySchema).max(MAX_TASKS).superRefine(checkNames).default([]),
});
export type TasksFile = z.output<typeof tasksFileSchema>;
