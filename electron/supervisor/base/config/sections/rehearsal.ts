import { z } from 'zod';
import { count } from '../fields';

/** The keys of `config.yml` that bound a rehearsal. */
export const rehearsalSettings = {
  rehearsal: z
    .strictObject({
      timeout_seconds: count.default(30),
      /** For all that it writes, which is held in memory. */
      space_mb: count.default(512),
    })
    .prefault({}),
};
