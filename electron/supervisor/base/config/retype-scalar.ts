import { type Document, isScalar } from 'yaml';
import type { z } from 'zod';

const TRUTH: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

function readAs(type: string, typed: string): unknown {
  if (type === 'boolean') return TRUTH[typed.toLowerCase()];
  if (type === 'number')
    return /^\d+(_\d{3})*$/.test(typed) ? Number(typed.replaceAll('_', '')) : undefined;
  return type === 'string' && !/^(null)?$/i.test(typed) ? typed : undefined;
}

/** The types that would have been taken at the place of the issue. */
function expectedTypes(issue: z.core.$ZodIssue): string[] {
  if (issue.code === 'invalid_type') return [issue.expected];
  if (issue.code !== 'invalid_union') return [];
  return issue.errors
    .flat()
    .flatMap((inner) => (inner.path.length > 0 ? [] : expectedTypes(inner)));
}

/**
 * YAML guesses a type from spelling: `~` is null, `2024` a number and `no` a text. Where the schema
 * wants another type, this reads what was typed as that type, and says whether it could.
 */
export function retypeScalar(document: Document, issue: z.core.$ZodIssue): boolean {
  const node = document.getIn(issue.path, true);
  if (!isScalar(node)) return false;
  for (const type of expectedTypes(issue)) {
    const value = readAs(type, node.source ?? '');
    if (typeof value !== type || typeof node.value === type) continue;
    node.value = value;
    return true;
  }
  return false;
}
