import { z } from 'zod';
import { count } from '../fields';

const pathList = z.array(z.string().min(1)).default([]);

/** The keys of `config.yml` that govern confinement. */
export const sandboxSettings = {
  limits: z.strictObject({ processes: count.optional(), memory_mb: count.optional() }).prefault({}),
  /** Changes to the built-in lists. A relative path lies in the workspace. */
  protected_paths: z
    .strictObject({
      unreadable: pathList,
      read_only: pathList,
      except: pathList,
    })
    .prefault({}),
  /** Turning it off leaves the mounts alone to wall off host sockets, as on an old kernel. */
  landlock: z.boolean().default(true),
};
