import { readFileSync } from 'node:fs';
import type { Grants, SandboxHealth } from '@shared/boundary';
import type { Wrapper } from '../../../base/process/launch-spec';
import { accessTo, type Mount } from '../mount-plan';
import { entryAt, isWithin, PathResolver } from '../real-path';

type SocketWalls = Pick<Wrapper, 'reachableSockets' | 'scopeAbstractSockets'> & { masks: string[] };

interface SocketAccess {
  /** Sockets, and folders of them. */
  reachable: string[];
  isHostNetwork: boolean;
}

export function socketAccessOf({ paths, network }: Grants, temp: string): SocketAccess {
  const granted = paths.filter(({ scope }) => scope === 'socket').map(({ path }) => path);
  return { reachable: [temp, ...granted], isHostNetwork: network === true };
}

/** The real paths of the Unix sockets that were bound, by an absolute name, on the host's network. */
function listHostSockets(): string[] {
  const table = readFileSync('/proc/net/unix', 'utf8');
  const names = new Set(table.match(/(?<= )\/.*$/gm));
  const resolver = new PathResolver();
  return [...names]
    .map((name) => resolver.resolve(name).path)
    .filter((path) => entryAt(path)?.isSocket());
}

/** Shuts the host's sockets that lie outside the folders which the mounts hide. */
export function socketWalls(
  features: SandboxHealth['features'],
  plan: Mount[],
  { reachable, isHostNetwork }: SocketAccess,
): SocketWalls {
  // Landlock's rule for the temp folder also covers whatever is mounted inside it, as /tmp.
  const showsHostTemp = plan.some(
    (mount) => isWithin(mount.path, '/tmp') && (mount.kind === 'read' || mount.kind === 'write'),
  );
  const sockets = features.unix_socket_rules && !showsHostTemp ? [] : listHostSockets();
  return {
    masks: sockets.filter(
      (socket) =>
        accessTo(plan, socket) !== 'hidden' && !reachable.some((path) => isWithin(socket, path)),
    ),
    reachableSockets: features.unix_socket_rules ? reachable : undefined,
    // On the session's own network, its commands may share abstract sockets.
    scopeAbstractSockets: isHostNetwork && features.abstract_socket_scope,
  };
}
