import type { Layout } from '../layout';
import type { Access } from '../mount-plan';

/** A mount of the plan that Seatbelt can say as a rule. */
export interface PathAccess {
  kind: Access;
  path: string;
  isFolder: boolean;
}

/** The plan hides these for their sockets, which Seatbelt walls off by itself. */
const SOCKET_FOLDERS = ['/run', '/private/var/run'];

/** What the mount plan says, outermost first, so that both platforms have one policy. */
export function seatbeltPlan({ plan, watch }: Layout, toolsFolder: string): PathAccess[] {
  const mounts = plan.filter(
    (mount): mount is PathAccess => 'isFolder' in mount && !SOCKET_FOLDERS.includes(mount.path),
  );
  // Unlike a mount, a rule can cover a link, or a name that does not exist yet.
  const names = watch.names
    .filter(({ is_opened }) => !is_opened)
    .map(({ path }): PathAccess => ({ kind: 'read', path, isFolder: true }));
  const tools: PathAccess = { kind: 'read', path: toolsFolder, isFolder: true };
  return [...mounts, ...names, tools].sort((one, other) => one.path.length - other.path.length);
}
