import { z } from 'zod';

export const MAX_BATCH_CALLS = 32;

/** A model knows a tool by its client's name for it, such as `mcp__watchdeck__Bash`. */
const CLIENT_PREFIX = /^(mcp_+)?watchdeck[_.]+/;

const callSchema = z.strictObject({
  tool: z
    .string()
    .max(200)
    .overwrite((tool) => tool.replace(CLIENT_PREFIX, ''))
    .refine((tool) => tool !== 'ToolCall', 'ToolCall does not nest, so list its calls here')
    .describe('A Watchdeck tool, such as Bash.'),
  input: z.record(z.string(), z.unknown()).nullish(),
});

export const batchTool = {
  ToolCall: {
    description: `Runs several Watchdeck calls in order, each authorized on its own. It halts at the first that cannot be carried out, goes on in the background or awaits approval, and reports the rest as not run. A non-zero exit does not halt it: use && for that. The calls share the room of one result.`,
    input: z.strictObject({ calls: z.array(callSchema).min(1).max(MAX_BATCH_CALLS) }),
  },
};
