import { GIB, MIB } from '@shared/limits';
import { z } from 'zod';
import { byteCount, count } from '../fields';

const section = z.strictObject({
  enabled: z.boolean().default(true),
  max_file_bytes: byteCount.pipe(z.number().max(256 * MIB)).default(10 * MIB),
  quota_bytes: byteCount.default(5 * GIB),
  keep_days: count.default(14),
  /** A command waits no longer than this for its checkpoint, and then runs without one. */
  wait_seconds: z.number().min(0).default(3),
  /** False scans the whole workspace for each checkpoint, as on systems without inotify. */
  watch: z.boolean().default(true),
  /** More files and folders to leave out, as lines of a `.gitignore`. */
  leave_out: z.array(z.string()).default([]),
});

/** The keys of `config.yml` that govern checkpoints. `checkpoints: false` turns them off. */
export const checkpointSettings = {
  checkpoints: z
    .preprocess((value) => (typeof value === 'boolean' ? { enabled: value } : value), section)
    .prefault({}),
};
