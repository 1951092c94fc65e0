import { basename, sep } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import { z } from 'zod';
import { AGENT_CLIENT_SETTINGS } from './built-in-protections';
import type { ConfiguredPaths } from './configured-paths';
import { type Mount, mountAt } from './mount-plan';
import type { ProtectedPaths } from './protected-paths';
import { isWithin, type PathResolver } from './real-path';

/**
 * A protected name in a writable folder that no mount can cover: it is missing, and a mount point
 * would create it on the host, or it is a link. It is watched while the command runs instead.
 */
const watchedNameSchema = z.object({
  path: z.string(),
  /** The writable folder that it lies in. */
  root: z.string(),
  /** What it pointed to, if it was a link. */
  link_target: z.string().optional(),
  /** The protected path that leads here, with its links unresolved. */
  name: z.string().optional(),
  /** It is there already, and was opened for git to replace. */
  is_opened: z.boolean().optional(),
  /** Why it is protected. Without one, it is git's or a client's. */
  reason: z.enum(['watchdeck', 'credentials', 'configured']).optional(),
});
export type WatchedName = z.infer<typeof watchedNameSchema>;

/** Where a confined command could write something that later acts outside the sandbox. */
export const watchPlanSchema = z.object({
  names: z.array(watchedNameSchema),
  /** The writable workspace and grants, which may hold further repositories and projects. */
  folders: z.array(z.string()).default([]),
  /** Paths in those that are not watched: the command cannot write them, or was allowed to. */
  closed: z.array(z.string()).default([]),
});
export type WatchPlan = z.infer<typeof watchPlanSchema>;

interface WatchSources {
  named: ProtectedPaths;
  /** The entries of `protected_paths` in the configuration, as absolute paths. */
  configured: ConfiguredPaths;
  workspace: string;
  grants: PathGrant[];
}

/** Whether the operator opened hooks, a git configuration or a client's settings by their name. */
function namesControl({ access, scope, path, watched }: PathGrant): boolean {
  if (access !== 'write' || scope === 'git' || watched) return false;
  const parts = path.split(sep);
  // A client keeps whole checkouts in its `worktrees`.
  const own = parts.slice(parts.lastIndexOf('worktrees') + 1);
  if (own.some((part) => AGENT_CLIENT_SETTINGS.includes(part))) return true;
  return parts.includes('.git') && (own.includes('hooks') || own.at(-1) === 'config');
}

export function planWatch(
  { named, configured, workspace, grants }: WatchSources,
  plan: Mount[],
  resolver: PathResolver,
): WatchPlan {
  // Protected paths that were opened for git.
  const opened = grants.filter(({ watched }) => watched).map(({ path }) => path);
  const names = new Map<string, WatchedName>();
  const add = (entry: Omit<WatchedName, 'root'>): void => {
    const mount = mountAt(plan, entry.path);
    if (mount.kind !== 'write' || names.has(entry.path)) return;
    names.set(entry.path, { ...entry, root: mount.path });
  };
  const watch = (name: string, reason: WatchedName['reason'], mayAppear = false): void => {
    const { path, kind, links } = resolver.resolve(name);
    if (kind === 'missing' && !mayAppear) add({ path, name, reason });
    for (const link of links) add({ path: link.path, link_target: link.target, name, reason });
  };
  for (const name of [...named.sealed, ...named.neverWritable]) watch(name, 'watchdeck');
  for (const name of named.readOnly) {
    watch(name, configured.readOnly.includes(name) ? 'configured' : undefined);
  }
  for (const path of opened) add({ path, is_opened: true });
  // A secret of the user's own can do nothing by appearing, and the next launch hides it.
  for (const name of named.unreadable) {
    watch(name, 'credentials', configured.unreadable.includes(name));
  }

  const trees = grants
    .filter(({ scope, watched }) => scope === 'tree' && !watched)
    .map(({ path }) => path);
  const writable = [workspace, ...trees].filter((folder) => mountAt(plan, folder).kind === 'write');
  const closed = [...plan.filter(({ kind }) => kind !== 'write'), ...grants.filter(namesControl)]
    .map(({ path }) => path)
    .concat(configured.except)
    .filter((path) => writable.some((folder) => isWithin(path, folder)));
  return { names: [...names.values()], folders: writable, closed };
}

/** The last part of the protected name, such as `.claude`, which says what its content means. */
export function labelOf({ name, path }: WatchedName): string {
  return basename(name ?? path);
}
