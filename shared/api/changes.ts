import { z } from 'zod';
import { changeReportSchema, pathChangeSchema, undoPlanSchema } from '../changes';
import { id, method } from './method';

/** The topic of the `changed` event when recorded changes were added or removed. */
export const CHANGES_TOPIC = 'changes';

const path = z.string().min(1).max(4096);
/** Files or folders, absolute or relative to the workspace. Without them, every path. */
const paths = z.array(path).max(1000).optional();
const undoRequest = { id, paths, include_doubtful: z.boolean().default(false) };

/** An `id` is that of an execution, an edit, an undo, a turn or a session. */
export const changesApi = {
  'changes.get': method(
    {
      id,
      paths,
      diffs: z.boolean().default(true),
      /** Also looks at the workspace, to say whether anything has touched the paths since. */
      compare: z.boolean().optional(),
    },
    changeReportSchema,
  ),
  /** The session's turns that changed something, newest first. */
  'changes.turns': method(
    { session_id: id },
    z.array(z.object({ id: z.string(), at: z.number(), files: z.number() })),
  ),
  /** Who changed a file, or anything in a folder, newest first. A relative path is tried in every workspace. */
  'changes.of_path': method(
    { path, limit: z.number().int().min(1).max(10_000).default(50) },
    z.array(pathChangeSchema),
  ),
  /** Changes nothing. */
  'changes.plan_undo': method(undoRequest, undoPlanSchema),
  /** Refuses where the files have changed since the plan with this fingerprint was shown. */
  'changes.undo': method({ ...undoRequest, fingerprint: z.string().max(100) }, undoPlanSchema),
};
