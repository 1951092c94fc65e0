import { z } from 'zod';
import { withoutEmptyValues } from './empty-values';
import { commandField, executionIdField, labelField, pathField } from './fields';
import { permissionFields } from './permission-fields';
import { delaySeconds } from './remind-tool';

export const SHELL_DEFAULTS = { timeoutSeconds: 30, ceilingSeconds: 120, reminderSeconds: 1800 };

export const shellKindSchema = z.enum(['posix', 'powershell', 'cmd', 'gitbash', 'wsl']);
export type ShellKind = z.infer<typeof shellKindSchema>;

const job = z.strictObject({ job_id: executionIdField });

/** What each action takes as its `input`. */
export const shellInputs = {
  run: z.strictObject({
    command: commandField,
    timeout: z
      .number()
      .min(0)
      .optional()
      .describe('Seconds, for a run that is not async. Defaults to 30.'),
    working_dir: pathField.optional().describe('Inside the workspace.'),
    async: z.boolean().optional(),
    reminder: delaySeconds.optional().describe('Seconds, for async. Defaults to 1800.'),
    ...permissionFields,
  }),
  poll: job,
  cancel: job,
  settings: z.strictObject({}),
  manual: z.strictObject({ topic: z.string().max(100).optional() }),
};
export type ShellAction = keyof typeof shellInputs;
export type ShellInput<Action extends ShellAction> = z.output<(typeof shellInputs)[Action]>;

/** Clients take no union here, so the model sees every field and the action then narrows them. */
const anyInput = z
  .strictObject({ ...shellInputs.run.shape, ...job.shape, ...shellInputs.manual.shape })
  .partial();

export const shellTool = {
  shell: {
    description: `Runs a command with a timeout and separate streams, or with async: true as a durable job that outlives you and Watchdeck. It has the same sandbox as Bash.
run takes command; poll and cancel take job_id; settings takes nothing; manual takes an optional topic.
status says only whether the command could be run: judge it by exit_code, ok and warning. A job's completion comes as a notice, so poll once then, and not to stay busy.`,
    input: z.strictObject({
      action: z.enum(['run', 'poll', 'cancel', 'settings', 'manual']),
      input: z.preprocess(withoutEmptyValues, anyInput).optional(),
      reasoning: labelField.optional().describe('A few words for the operator.'),
    }),
  },
};
