import { z } from 'zod';
import { MAX_COMMAND_BYTES } from '../limits';
import { explanationSchema, ruleActionSchema, ruleSchema } from '../rule';
import { id, method, nothing } from './method';

/** The topic of the `changed` event that calls for listing the rules again. */
export const RULES_TOPIC = 'rules';

/** A session, or a workspace's absolute path. */
const place = { session_id: id.optional(), workspace: z.string().min(1).optional() };

export const permissionsApi = {
  /** Every rule and profile or, given a place, those in force there. */
  'rules.list': method(place, z.array(ruleSchema)),
  /** With no place, the rule holds everywhere. */
  'rules.add': method({ action: ruleActionSchema, pattern: z.string(), ...place }, ruleSchema),
  'rules.remove': method({ id }, nothing),
  /** Judges a command without running it. A workspace is judged as a new session there would be. */
  'rules.explain': method(
    { command: z.string().min(1).max(MAX_COMMAND_BYTES), ...place },
    explanationSchema,
  ),
};
