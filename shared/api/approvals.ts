import { z } from 'zod';
import { approvalScopeSchema, commandCardSchema } from '../approval';
import { MAX_LABEL_CHARS } from '../limits';
import { id, method, nothing } from './method';

export const approvalsApi = {
  /** Only the cards about a command. `inbox.list` has everything. */
  'approvals.list': method({}, z.array(commandCardSchema)),
  'approvals.approve': method(
    {
      id,
      scope: approvalScopeSchema.default('once'),
      /** The operator's edit of the rules to remember. */
      patterns: z.array(z.string()).optional(),
      /** From a granted path to the containing folder that the operator opens in its place. */
      trees: z.record(z.string(), z.string()).optional(),
    },
    nothing,
  ),
  'approvals.deny': method({ id, note: z.string().max(MAX_LABEL_CHARS).optional() }, nothing),
};
