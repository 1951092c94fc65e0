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

const WAKE_UP_OPENING = 'Watchdeck has notices for you: ';
const WAKE_UP_CLOSING =
  ". Unless you have read them already, call Watchdeck's Wait with timeout_ms 0.";

export function wakeUpNaming(notices: string[]): string {
  return `${WAKE_UP_OPENING}${notices.join(', ')}${WAKE_UP_CLOSING}`;
}

/** False for a person's prompt that quotes a wake-up and says more. */
export function isWakeUp(prompt: string): boolean {
  return prompt.startsWith(WAKE_UP_OPENING) && prompt.endsWith(WAKE_UP_CLOSING);
}
