import { z } from 'zod';
import { type Decision, decisionSchema } from '../approval';
import { type Execution, executionSchema } from '../execution';
import { maskSecrets } from '../secrets';
import type { Session } from '../session';

/** What was asked, who or what decided, the boundary that held, and how it ended. */
export const auditRecordSchema = executionSchema.extend({
  session_name: z.string(),
  workspace: z.string(),
  decisions: z.array(decisionSchema),
});
export type AuditRecord = z.infer<typeof auditRecordSchema>;

export function masked(value: unknown): unknown {
  if (typeof value === 'string') return maskSecrets(value);
  if (Array.isArray(value)) return value.map(masked);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, masked(entry)]));
}

/** Every text is masked, as a secret can be quoted in a reason, a note or a path too. */
export function auditRecord(
  execution: Execution,
  session: Pick<Session, 'name' | 'workspace'>,
  decisions: Decision[],
): AuditRecord {
  const { name: session_name, workspace } = session;
  return masked({ ...execution, session_name, workspace, decisions }) as AuditRecord;
}
