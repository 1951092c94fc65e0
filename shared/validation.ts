import type { z } from 'zod';
import { WatchdeckError } from './errors';

const MAX_ISSUES_SHOWN = 5;
const MAX_ISSUE_CHARS = 400;

export function describeIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path.join('.');
  const text = field === '' ? issue.message : `${field}: ${issue.message}`;
  return text.slice(0, MAX_ISSUE_CHARS);
}

/** Parses untrusted input, or throws an error that names each wrong field of `subject`. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.slice(0, MAX_ISSUES_SHOWN).map(describeIssue).join('; ');
  throw new WatchdeckError(
    'invalid_input',
    `Invalid input for ${subject}. ${causes}. Correct it and try again.`,
  );
}
