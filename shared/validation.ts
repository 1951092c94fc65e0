import { z } from 'zod';
import { WatchdeckError } from './errors';

const MAX_ISSUES_SHOWN = 5;
const MAX_ISSUE_CHARS = 400;

export function describeIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path.join('.');
  const text = field === '' ? issue.message : `${field}: ${issue.message}`;
  return text.slice(0, MAX_ISSUE_CHARS);
}

/** Whoever made up a field needs to hear of the real ones. */
function adviceOn(schema: z.ZodType, issues: z.core.$ZodIssue[]): string {
  const isMadeUp = issues.some(({ code, path }) => code === 'unrecognized_keys' && !path.length);
  if (!isMadeUp || !(schema instanceof z.ZodObject)) return 'Correct it and try again.';
  return `It takes ${Object.keys(schema.shape).join(', ') || 'no fields'}.`;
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
    `Invalid input for ${subject}. ${causes}. ${adviceOn(schema, parsed.error.issues)}`,
  );
}
