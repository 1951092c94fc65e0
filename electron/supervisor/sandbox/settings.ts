import { z } from 'zod';
import { count } from '../config/fields';

/** The keys of `config.yml` that govern confinement. */
export const sandboxSettings = {
  limits: z.strictObject({ processes: count.optional(), memory_mb: count.optional() }).prefault({}),
};
