import { z } from 'zod';
import { inboxEntrySchema } from '../inbox';
import { id, method, nothing } from './method';
import { MAX_MESSAGE_CHARS } from './sessions';

const MAX_ANSWERS = 20;
const answer = z.string().trim().min(1, 'an answer needs some text').max(MAX_MESSAGE_CHARS);

/** `approvals.approve` and `approvals.deny` take the id of an item too. */
export const inboxApi = {
  /** All that needs the operator, oldest first. */
  'inbox.list': method({}, z.array(inboxEntrySchema)),
  'inbox.answer': method({ id, answers: z.array(answer).min(1).max(MAX_ANSWERS) }, nothing),
  'inbox.dismiss': method({ id }, nothing),
};
