import { z } from 'zod';
import { labelField } from './fields';

export const MAX_REMINDER_SECONDS = 366 * 24 * 60 * 60;
export const delaySeconds = z.number().min(0).max(MAX_REMINDER_SECONDS);

export const remindTool = {
  Remind: {
    description:
      'Wakes you once with a message, also across a restart. Give message with in_seconds or at, or else cancel alone.',
    input: z.strictObject({
      message: labelField.min(1).optional(),
      in_seconds: delaySeconds.optional(),
      at: z.string().max(40).optional().describe('Such as 2030-01-31T09:00:00+01:00.'),
      cancel: z.string().max(200).optional().describe("A reminder's id."),
    }),
  },
};
