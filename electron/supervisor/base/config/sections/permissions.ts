import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { parsePattern } from '../../shell-syntax/pattern';
import { count, fullPath } from '../fields';

const DEFAULT_REVIEW_TIMEOUT_MS = 15_000;

const pattern = z.string().superRefine((text, context) => {
  try {
    parsePattern(text);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
  }
});
const patterns = z.array(pattern).default([]);

/** The keys of `config.yml` that govern authorization. */
export const permissionSettings = {
  best_effort: z.boolean().default(true),
  rules: z.strictObject({ allow: patterns, ask: patterns, deny: patterns }).prefault({}),
  policy_file: fullPath.optional(),
  reviewer: z
    .strictObject({
      command: z.tuple([fullPath], z.string()),
      timeout_ms: count.default(DEFAULT_REVIEW_TIMEOUT_MS),
    })
    .optional(),
};
