import { z } from 'zod';
import { MAX_PATTERN_CHARS } from '../api/output';
import { executionIdField } from './fields';

const MAX_GLOB_CHARS = 200;
const positive = z.number().int().min(1);

export const outputTools = {
  ReadOutput: {
    description:
      'Reads lines of the whole output of one of your executions, running or long finished. Use it for what a result left out, instead of running the command again.',
    input: z.strictObject({
      execution_id: executionIdField.optional(),
      artifact: executionIdField
        .optional()
        .describe('Its artifact:// address, in place of the id.'),
      offset: positive.optional().describe('The first line, from 1.'),
      limit: positive.optional().describe('How many lines. Defaults to as many as fit.'),
      byte_offset: z.number().int().min(0).optional().describe('Start here, inside a long line.'),
    }),
  },
  SearchOutput: {
    description:
      'Searches the whole output of your executions, newest first, and gives the matching lines with their numbers.',
    input: z.strictObject({
      pattern: z
        .string()
        .min(1)
        .max(MAX_PATTERN_CHARS)
        .describe("A regular expression in ripgrep's syntax. In lower case it matches any case."),
      fixed: z.boolean().optional().describe('Plain text.'),
      execution_id: executionIdField.optional(),
      glob: z
        .string()
        .min(1)
        .max(MAX_GLOB_CHARS)
        .optional()
        .describe('Only artifact addresses that match, such as artifact://*/{abc123,def456}.'),
    }),
  },
};
