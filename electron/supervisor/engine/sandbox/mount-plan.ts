import { isWithin, type Link, pathsBetween } from './real-path';

export type Access = 'hidden' | 'read' | 'write';

/** What a rule does to the access that a path would otherwise have. */
export type Effect = 'hide' | 'make-read-only' | 'open-for-reading' | 'open-for-writing';

/** Covers a real path that exists, and all below it that no deeper rule covers. */
export interface Rule {
  path: string;
  effect: Effect;
  isFolder: boolean;
  identity?: string;
}

export interface MountPolicy {
  /** Among the rules for one path, the later has the last word. */
  rules: Rule[];
  /** The session's temp folder, which stands in for /tmp. */
  temp: string;
  /** Links to make again where their folder is hidden. */
  links: Link[];
}

export type Mount =
  | { kind: Access; path: string; isFolder: boolean; identity?: string }
  /** These put something of the sandbox's own in the place of the host's. */
  | { kind: 'devices' | 'processes'; path: string }
  | { kind: 'temp'; path: string; source: string }
  | { kind: 'link'; path: string; target: string };

function accessOf(mount: Mount): Access {
  return mount.kind === 'read' || mount.kind === 'write' ? mount.kind : 'hidden';
}

function apply(access: Access, { effect }: Rule): Access {
  switch (effect) {
    case 'hide':
      return 'hidden';
    case 'make-read-only':
      return access === 'write' ? 'read' : access;
    case 'open-for-reading':
      return access === 'hidden' ? 'read' : access;
    case 'open-for-writing':
      return 'write';
  }
}

const READ_ONLY_ROOT: Mount = { kind: 'read', path: '/', isFolder: true };

/** The mount that decides what a command finds at a path. */
export function mountAt(plan: Mount[], path: string): Mount {
  return plan.findLast((mount) => isWithin(path, mount.path)) ?? READ_ONLY_ROOT;
}

/** What a command can do with the host's own file at a real path. */
export function accessTo(plan: Mount[], path: string): Access {
  return accessOf(mountAt(plan, path));
}

/** What must be mounted between `above` and a new mount at `path`. */
function supports(above: Mount, path: string): Mount[] {
  const between = pathsBetween(above.path, path);
  // A mount point cannot be renamed. Any other folder could carry a protected path off to a new name.
  if (above.kind === 'write') {
    return between.map((folder) => ({ kind: 'write', path: folder, isFolder: true }));
  }
  // Or the folders on the way would be made in the temp folder, and writes to them would seem to work.
  if (above.kind === 'temp' && between[0]) {
    return [{ kind: 'hidden', path: between[0], isFolder: true }];
  }
  return [];
}

/** The fewest mounts that give the policy, outermost first. Each one costs time at every launch. */
export function planMounts({ rules, temp, links }: MountPolicy): Mount[] {
  const standIns: Mount[] = [
    { kind: 'devices', path: '/dev' },
    { kind: 'processes', path: '/proc' },
    { kind: 'temp', path: '/tmp', source: temp },
  ];
  const plan = [READ_ONLY_ROOT];
  const paths = new Set([...standIns, ...rules].map(({ path }) => path));
  for (const path of [...paths].sort()) {
    const standIn = standIns.find((mount) => mount.path === path);
    if (standIn) plan.push(standIn);

    const own = rules.filter((rule) => rule.path === path);
    const above = mountAt(plan, path);
    const access = own.reduce(apply, accessOf(above));
    if (access === accessOf(above)) continue;
    const isFolder = own.every((rule) => rule.isFolder);
    const identity = own.findLast((rule) => rule.identity)?.identity;
    plan.push(...supports(above, path), { kind: access, path, isFolder, identity });
  }
  for (const link of links) {
    if (mountAt(plan, link.path).kind === 'hidden') plan.push({ kind: 'link', ...link });
  }
  // A mount that another covers whole would only cost time.
  return plan.filter((mount) => mountAt(plan, mount.path) === mount);
}
