import {
  actionOf,
  fieldsForeignTo,
  type Task,
  type TaskAction,
  type TaskChanges,
  type TaskField,
  type TaskFields,
  taskFieldsSchema,
} from '@shared/task';

const TEXT_FIELDS = [
  'name',
  'workspace',
  'sandbox',
  'every',
  'cron',
  'timezone',
  'missed',
  'timeout',
  'command',
  'agent',
  'prompt',
  'session',
  'message',
] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

/** What the dialog holds. It keeps what was typed for an action or timing that is not chosen. */
export interface TaskForm extends Record<TextField, string> {
  action: TaskAction;
  timing: 'manual' | 'every' | 'cron';
}

const UNUSED_BY_TIMING: Record<TaskForm['timing'], TaskField[]> = {
  manual: ['every', 'cron', 'timezone', 'missed'],
  every: ['cron', 'timezone'],
  cron: ['every'],
};

export function formOf(task: Partial<Task>): TaskForm {
  const texts = Object.fromEntries(TEXT_FIELDS.map((field) => [field, task[field] ?? '']));
  return {
    ...(texts as Record<TextField, string>),
    agent: task.agent ?? 'claude',
    action: actionOf(task) ?? 'command',
    timing: task.cron ? 'cron' : task.every ? 'every' : 'manual',
  };
}

export function fieldsOf(form: TaskForm): TaskFields {
  const unused = [...fieldsForeignTo(form.action), ...UNUSED_BY_TIMING[form.timing]];
  const used = TEXT_FIELDS.filter((field) => form[field] !== '' && !unused.includes(field));
  return taskFieldsSchema.parse(Object.fromEntries(used.map((field) => [field, form[field]])));
}

/** Only what the operator changed, so that an edit of the file meanwhile keeps its other fields. */
export function changesBetween(before: TaskForm, after: TaskForm): TaskChanges {
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  const changed = TEXT_FIELDS.filter((field) => old[field] !== now[field]);
  return Object.fromEntries(changed.map((field) => [field, now[field] ?? null]));
}
