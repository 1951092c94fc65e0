import { z } from 'zod';
import { count } from '../fields';

const homePathList = z
  .array(z.string().regex(/^(~\/|\/)./, 'must be an absolute path, or start with ~/'))
  .max(24)
  .default([]);
/** People write `$HOME` for `~`. `ineffective-settings.ts` reports the forms that are not expanded. */
const pathEntry = z
  .string()
  .min(1)
  .overwrite((entry) => entry.replace(/^\$(HOME|\{HOME\})(?=\/|$)/, '~'));
const pathList = z.array(pathEntry).default([]);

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
  /** Whether `watchdeck launch` and agent tasks put the client itself in a sandbox. */
  confine_clients: z.boolean().default(false),
  /** Further paths for a confined client, such as those that one of its MCP servers needs. */
  client_paths: z.strictObject({ read: homePathList, write: homePathList }).prefault({}),
  /** Turning it off leaves the mounts alone to wall off host sockets, as on an old kernel. */
  landlock: z.boolean().default(true),
};
