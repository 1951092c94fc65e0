import { z } from 'zod';
import { sandboxHealthSchema } from '../boundary';
import { snapshotSchema } from './events';
import { id, method, nothing } from './method';

export const systemApi = {
  'system.hello': method(
    {},
    z.object({
      protocol: z.number(),
      version: z.string(),
      pid: z.number(),
      has_window: z.boolean(),
    }),
  ),
  'system.snapshot': method({}, snapshotSchema),
  /** Tests confinement again, after the operator has mended it. */
  'system.probe': method({}, sandboxHealthSchema),
  /** Queues new commands, of one session or of all, or lets them go on. */
  'system.pause': method({ paused: z.boolean(), session_id: id.optional() }, nothing),
  'system.dismissAlert': method({ id }, nothing),
};
