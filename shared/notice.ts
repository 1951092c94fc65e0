import { z } from 'zod';

export const noticeKindSchema = z.enum([
  'completion',
  'events',
  'expired',
  'flood',
  'stopped',
  'reminder',
  'message',
]);
export type NoticeKind = z.infer<typeof noticeKindSchema>;

const ENDING_KINDS: readonly NoticeKind[] = ['completion', 'stopped', 'expired', 'flood'];

export function tellsOfEnding(kind: NoticeKind): boolean {
  return ENDING_KINDS.includes(kind);
}

/** A piece of an agent's mail. */
export const noticeSchema = z.object({
  id: z.number(),
  kind: noticeKindSchema,
  execution_id: z.string().optional(),
  text: z.string(),
  /** The sub-agent whose completion this passes on. */
  forwarded_from: z.string().optional(),
  /** How much of a forwarded execution's output the text leaves out. */
  omitted_bytes: z.number().optional(),
});
export type Notice = z.infer<typeof noticeSchema>;
