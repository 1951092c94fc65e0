import { dirname } from 'node:path';
import type { Layout } from '../layout';
import { type Access, accessTo } from '../mount-plan';
import { isWithin } from '../real-path';
import type { FileRules } from './helper-protocol';

/** The plan hides these for their sockets, which Seatbelt walls off by itself. */
const SOCKET_FOLDERS = ['/run', '/private/var/run'];

/** Says in the library's terms what the mount plan says, so that both platforms have one policy. */
export function toFileRules({ plan, paths, watch }: Layout): FileRules {
  const mounts = plan.filter(({ path }) => path !== '/' && !SOCKET_FOLDERS.includes(path));
  const pathsWith = (...kinds: Access[]): string[] =>
    mounts.filter(({ kind }) => kinds.includes(kind as Access)).map(({ path }) => path);
  const inside = (access: Access) => (path: string) => accessTo(plan, dirname(path)) === access;

  const allowWrite = accessTo(plan, '/') === 'write' ? ['/'] : pathsWith('write');
  const denyWrite = pathsWith('read', 'hidden').filter(inside('write'));
  for (const closed of denyWrite) {
    const opened = pathsWith('write').find((path) => isWithin(path, closed));
    if (opened) {
      throw new Error(
        `On macOS, ${opened} cannot be writable inside the protected ${closed}. Ask for that whole folder, or narrow the workspace or grant around it.`,
      );
    }
  }
  // Unlike a mount, a Seatbelt rule can cover a name that does not exist yet.
  const missing = watch.names.filter(({ link_target }) => link_target === undefined);
  return {
    allowWrite,
    denyWrite: [...denyWrite, ...missing.map(({ path }) => path)],
    denyRead: [...new Set([...pathsWith('hidden'), ...paths.sealed])],
    allowRead: pathsWith('read', 'write').filter(inside('hidden')),
  };
}
