import { z } from 'zod';
import { rehearsalSchema } from '../rehearsal';
import { id, method } from './method';

/** The topic of the `changed` event when a rehearsal starts or ends. */
export const REHEARSALS_TOPIC = 'rehearsals';

export const rehearsalStateSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('unavailable'), reason: z.string() }),
  z.object({ state: z.literal('ready') }),
  z.object({ state: z.literal('running') }),
  z.object({ state: z.literal('failed'), reason: z.string() }),
  z.object({ state: z.literal('done'), rehearsal: rehearsalSchema }),
]);
export type RehearsalState = z.infer<typeof rehearsalStateSchema>;

/** Each takes the id of an open card. A rehearsal is kept only while its card is open. */
export const rehearsalsApi = {
  /** Answers when it is over. A call during a rehearsal joins it. */
  'rehearsals.run': method({ id }, rehearsalSchema),
  'rehearsals.get': method({ id }, rehearsalStateSchema),
};
