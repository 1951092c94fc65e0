import { z } from 'zod';
import { MAX_INPUT_BYTES } from '../limits';
import {
  commandField,
  executionIdField,
  labelField,
  pathField,
  utf8Length,
  workdirField,
} from './fields';
import { permissionFields } from './permission-fields';

export const executionTools = {
  Bash: {
    description: `Runs a bash command in a sandbox: it can write the workspace and $TMPDIR, and has no network. Each call is a new shell.
.git is read-only and credentials are hidden. A git command that writes raises its own card, so just run it; for a credential file, ask to read its path.
A command that is still running after yield_time_ms goes on in the background under its execution_id, and its completion comes to you as a notice. Use that instead of "&", and do not poll just to stay busy.
For network or other paths, ask in this call, for all that you know it needs. Nothing is retried for you: check what a failed command already did before you repeat it.`,
    input: z.strictObject({
      command: commandField,
      description: labelField.optional().describe('A few words for the operator.'),
      workdir: workdirField,
      yield_time_ms: z.number().optional().describe('250 to 30000. Defaults to 10000.'),
      tty: z.boolean().optional().describe('A terminal that WriteStdin can type into.'),
      ...permissionFields,
    }),
  },
  Inspect: {
    description:
      'Bash that cannot write the workspace. Use it to look around, also while you plan.',
    input: z.strictObject({
      command: commandField,
      description: labelField.optional(),
      workdir: pathField.optional(),
      yield_time_ms: z.number().optional(),
      tty: z.boolean().optional(),
    }),
  },
  WriteStdin: {
    description: `Gives an execution's unread output. Empty chars only polls, "\\u0003" interrupts, and other text is typed into a tty execution. Quiet does not mean finished: read the state.`,
    input: z.strictObject({
      execution_id: executionIdField,
      chars: z
        .string()
        .refine((text) => utf8Length(text) <= MAX_INPUT_BYTES, 'it is above the limit of 1 MiB')
        .optional(),
      yield_time_ms: z
        .number()
        .optional()
        .describe('250 to 30000. Defaults to 5000 for a poll and 250 after input.'),
    }),
  },
  ListExecutions: {
    description: 'Lists your executions that have not finished.',
    input: z.strictObject({}),
  },
  StopExecution: {
    description:
      'Ends an execution and all its processes, and gives its final state. It undoes nothing.',
    input: z.strictObject({ execution_id: executionIdField }),
  },
};
