import { z } from 'zod';
import { KIB } from '../limits';
import { commandField, utf8Length } from './fields';
import { permissionFields } from './permission-fields';

/** In base64, this still fits one argument of a program. */
export const MAX_EXPRESSION_BYTES = 64 * KIB;

export const evalTool = {
  Eval: {
    description: `Evaluates one expression, awaits it, and gives its value, what it printed and its diagnostics. The deadline is 30 s unless configured.
mode "batch" is a fresh process in Bash's sandbox, with the permission fields; prefer it. mode "live" has no sandbox and needs the operator's approval.
JavaScript has require, import() and await. Live JavaScript keeps what you assign (x = 1) for the session, and has "app": await app.sessions(), app.executions({session_id, limit}), app.execution(id), app.output(id), app.select({session_id, execution_id}).
"elisp" uses emacs --batch -Q, or live the operator's own Emacs. A failed expression may already have had effects.`,
    input: z.strictObject({
      expression: commandField.refine(
        (text) => utf8Length(text) <= MAX_EXPRESSION_BYTES,
        'it is above the limit of 64 KiB; write the code to a file and load that',
      ),
      mode: z.enum(['live', 'batch']).optional().describe('Defaults to live.'),
      language: z.enum(['javascript', 'elisp']).optional().describe('Defaults to javascript.'),
      preserve_ui: z
        .boolean()
        .optional()
        .describe("Live only. By default the operator's view is put back afterwards."),
      ...permissionFields,
    }),
  },
};
