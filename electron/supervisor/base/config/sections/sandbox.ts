import { z } from 'zod';
import { count } from '../fields';

const pathList = z.array(z.string().min(1)).default([]);
const homePathList = z
  .array(z.string().regex(/^(~\/|\/)./, 'must be an absolute path, or start with ~/'))
  .max(24)
  .default([]);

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
  caches: z
    .strictObject({
      /** Turning it off leaves variables alone to move the caches, as on macOS. */
      overlays: z.boolean().default(true),
      folders: homePathList,
      except: homePathList,
    })
    .prefault({}),
  /** Turning it off leaves the mounts alone to wall off host sockets, as on an old kernel. */
  landlock: z.boolean().default(true),
};
