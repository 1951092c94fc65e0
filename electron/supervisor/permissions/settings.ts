import { z } from 'zod';

/** The keys of `config.yml` that govern authorization. */
export const permissionSettings = {
  best_effort: z.boolean().default(true),
};
