import { GIB, MIB } from '@shared/limits';
import { byteCount, count } from '../fields';

/** The keys of `config.yml` that govern retained output. */
export const storageSettings = {
  /** For the output of all executions together, as it lies on the disk. */
  output_quota_bytes: byteCount.default(10 * GIB),
  /** Free space that output never takes, so that history can still be written. */
  disk_reserve_bytes: byteCount.default(64 * MIB),
  /** Output is removed this long after its execution finished. Without it, nothing ever is. */
  retention_days: count.optional(),
};
