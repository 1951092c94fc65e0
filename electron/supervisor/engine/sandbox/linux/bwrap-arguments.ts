import { basename } from 'node:path';
import { FIRST_BIND_FD } from '../../../base/process/init-protocol';
import type { BindSource, Wrapper } from '../../../base/process/launch-spec';
import { BLANKED_FILE_NAMES } from '../built-in-protections';
import type { Mount } from '../mount-plan';
import { isWithin } from '../real-path';

/** The installed bubblewrap, and which of the newer flags it has. */
export interface Bubblewrap {
  path: string;
  canBindDescriptors: boolean;
  canDisableUserNamespaces: boolean;
}

export interface BwrapInput {
  bwrap: Bubblewrap;
  plan: Mount[];
  /** The real path of the init. */
  init: string;
  /** The `folder` of the masks. */
  covers: string;
  /** What to show in place of a hidden file, by its real path. */
  replacements?: ReadonlyMap<string, string>;
}

/** The network namespace is not here: the init has joined the session's before bubblewrap starts. */
const ISOLATION = [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-ipc',
  '--unshare-uts',
  '--unshare-cgroup-try',
  // Run by root, bubblewrap would leave the command every capability in its namespace.
  ...['--cap-drop', 'ALL'],
  '--die-with-parent',
  '--new-session',
  '--as-pid-1',
];

function isBlanked({ path }: Mount): boolean {
  return BLANKED_FILE_NAMES.includes(basename(path));
}

/** The whole command line, and what the init must open and hide before it runs. */
export function bwrapArguments({
  bwrap,
  plan,
  init,
  covers,
  replacements,
}: BwrapInput): Required<Pick<Wrapper, 'argv' | 'binds' | 'masks'>> {
  const needed = [bwrap.path, ...plan.map(({ path }) => path)];
  const isMask = (mount: Mount): boolean =>
    mount.kind === 'hidden' &&
    !needed.some((path) => path !== mount.path && isWithin(path, mount.path));
  const masks = plan.filter(isMask);
  const mounts = plan.filter((mount) => !masks.includes(mount));

  const binds: BindSource[] = [];
  const bind = (flag: string, source: BindSource, path: string): string[] => {
    const fd = FIRST_BIND_FD + binds.push(source) - 1;
    const byDescriptor = bwrap.canBindDescriptors && flag !== '--dev-bind';
    return byDescriptor ? [`${flag}-fd`, String(fd), path] : [flag, source.path, path];
  };
  const mountArguments = (mount: Mount): string[] => {
    const { path } = mount;
    switch (mount.kind) {
      case 'devices':
        return ['--dev', path];
      case 'processes':
        return ['--proc', path];
      case 'link':
        return ['--symlink', mount.target, path];
      case 'temp':
        return bind('--bind', { path: mount.source }, path);
      case 'read':
        return bind('--ro-bind', { path, identity: mount.identity }, path);
      case 'write': {
        const flag = isWithin(path, '/dev') && !mount.isFolder ? '--dev-bind' : '--bind';
        return bind(flag, { path, identity: mount.identity }, path);
      }
      case 'hidden':
        return ['--tmpfs', path];
    }
  };
  const hiddenFolders = mounts.filter((mount) => mount.kind === 'hidden');
  const argv = [
    bwrap.path,
    ...ISOLATION,
    ...(bwrap.canDisableUserNamespaces ? ['--disable-userns'] : []),
    ...mounts.flatMap(mountArguments),
    // Last, as the mount points inside them must be made first.
    ...hiddenFolders.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--', init, 'command'],
  ];
  const isReplaced = (mask: Mount): boolean => replacements?.has(mask.path) || isBlanked(mask);
  const hidden = masks.filter((mask) => !isReplaced(mask)).map(({ path }) => path);
  const replaced = masks
    .filter(isReplaced)
    .map(({ path }) => ({ path, text: replacements?.get(path) ?? '' }));
  return { argv, binds, masks: { hidden, replaced, folder: covers } };
}

/** Mounts folders of Watchdeck's own, writable, over paths that are mount points already. */
export function withStandIns(
  wrapper: Wrapper,
  standIns: { source: string; path: string }[],
): Wrapper {
  const mounts = standIns.flatMap(({ source, path }) => ['--bind', source, path]);
  return { ...wrapper, argv: wrapper.argv.toSpliced(wrapper.argv.lastIndexOf('--'), 0, ...mounts) };
}
