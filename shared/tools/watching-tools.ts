import { z } from 'zod';
import { commandField, labelField, workdirField } from './fields';
import { permissionFields } from './permission-fields';

export const MONITOR_TIMEOUT_MS = { min: 1000, max: 3_600_000, default: 300_000 } as const;
export const DEFAULT_WAIT_MS = 300_000;

const TIMEOUT_RANGE = `it must be from ${MONITOR_TIMEOUT_MS.min} to ${MONITOR_TIMEOUT_MS.max} (one hour)`;

export const watchingTools = {
  Monitor: {
    description: `Watches a bash command for repeated events, and returns at once. Each line of its stdout comes to you as a notice; stderr does not. For a single result, use Bash with an until loop instead.
Flush every stage of a pipeline (grep --line-buffered), and match failures as well as successes. Above 100 lines a minute it is stopped: tighten the filter before you start it again.
It has Bash's sandbox and permission fields. Only the root agent can use it.`,
    input: z.strictObject({
      command: commandField,
      description: labelField
        .refine((text) => text.trim() !== '', 'it is empty')
        .describe('What is being watched, in a few words.'),
      timeout_ms: z
        .number()
        .min(MONITOR_TIMEOUT_MS.min, TIMEOUT_RANGE)
        .max(MONITOR_TIMEOUT_MS.max, TIMEOUT_RANGE)
        .optional()
        .describe('It expires this long after it starts. Defaults to 300000.'),
      workdir: workdirField,
      ...permissionFields,
    }),
  },
  Wait: {
    description:
      'Returns as soon as a completion, a monitor event, a reminder or a message is there for you. Use it instead of polling when you have nothing else to do. A timeout is no error.',
    input: z.strictObject({
      timeout_ms: z
        .number()
        .min(0)
        .optional()
        .describe('Defaults to 300000, or what the connection allows. 0 only collects notices.'),
    }),
  },
};
