import { z } from 'zod';
import { executionSchema } from '../execution';
import { id, method } from './method';

export const historyApi = {
  /** Newest first. */
  'history.list': method(
    {
      session_id: id.optional(),
      search: z.string().max(1000).optional(),
      limit: z.number().int().min(1).max(10_000).default(50),
    },
    z.object({ executions: z.array(executionSchema) }),
  ),
};
