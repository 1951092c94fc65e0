import { constants, endianness } from 'node:os';
import { KILL_GRACE_MS } from '@shared/limits';
import type { LaunchSpec, LoopbackAddress, ProcessEnd, Wrapper } from './launch-spec';

/** The init's descriptors, as in `native/init.h`. */
export const INIT_FD = {
  output: 1,
  diagnostics: 2,
  orders: 3,
  reports: 4,
  errors: 5,
  lease: 6,
} as const;
export const FIRST_BIND_FD = 10;

export const ORDER = { interrupt: 'i', stop: 's' } as const;
export const REPORT = { forking: 'forking', started: 'started' } as const;

type Fields = Record<string, string | number | boolean | string[] | undefined>;

function frame(text: string): Buffer[] {
  const bytes = Buffer.from(text);
  const length = Buffer.alloc(4);
  if (endianness() === 'LE') length.writeUInt32LE(bytes.length);
  else length.writeUInt32BE(bytes.length);
  return [length, bytes];
}

export function fieldsFrame(fields: Fields): Buffer[] {
  let text = '';
  for (const [name, values] of Object.entries(fields)) {
    if (values === undefined || values === false) continue;
    for (const value of Array.isArray(values) ? values : [String(values)]) {
      if (value.includes('\0')) {
        throw new Error('A command, its folder and its environment cannot hold a NUL character.');
      }
      text += `${name}=${value}\0`;
    }
  }
  return frame(text);
}

export function loopbackFields({ pid, lease }: LoopbackAddress): Fields {
  return { holder: `/proc/${pid}`, lease };
}

export function viewsHolderFields({ pid, lease }: LoopbackAddress): Fields {
  return { views_holder: `/proc/${pid}`, views_lease: lease };
}

/** The first frame, from which the init sets up the sandbox. `terminal` is the path of a PTY's slave. */
export function encodeWrapper(
  wrapper: Wrapper = { argv: [] },
  use: { terminal?: string; spare?: boolean } = {},
): Buffer {
  return Buffer.concat(
    fieldsFrame({
      ...use,
      arg: wrapper.argv,
      bind: wrapper.binds?.map((bind) => bind.path),
      identity: wrapper.binds?.map((bind) => bind.identity ?? ''),
      ...(wrapper.loopback && loopbackFields(wrapper.loopback)),
      stage: wrapper.stage?.folder,
      stage_mb: wrapper.stage?.spaceMb,
      overlay: wrapper.stage?.overlays,
      git_gate: wrapper.gitGate?.socket,
      join_network: !wrapper.hostNetwork,
      covers: wrapper.masks?.folder,
      mask: wrapper.masks?.hidden,
      replace: wrapper.masks?.replaced.map(({ path }) => path),
      replacement: wrapper.masks?.replaced.map(({ text }) => text),
      ...(wrapper.views && viewsHolderFields(wrapper.views.holder)),
      view: wrapper.views?.mounts.map(({ path }) => path),
      view_source: wrapper.views?.mounts.map(({ source }) => source),
      keep_real: wrapper.views?.keptReal,
    }),
  );
}

/** The other two frames. A spare sandbox starts the command only if it still has `mountPoints`. */
export function encodeCommand(spec: LaunchSpec, mountPoints?: string[]): Buffer {
  if (spec.argv.length === 0) throw new Error('There is no program to run.');
  const wrapper: Wrapper = spec.wrapper ?? { argv: [] };
  return Buffer.concat([
    ...fieldsFrame({
      mount_point: mountPoints,
      arg: spec.argv,
      cwd: spec.cwd,
      env: Object.entries(spec.env).map(([name, value]) => `${name}=${value}`),
      split: spec.stdio === 'split',
      kill_grace_ms: KILL_GRACE_MS,
      git_gate: wrapper.gitGate !== undefined,
      held_ref: wrapper.gitGate?.heldRefs,
      removable: wrapper.gitGate?.removable,
      reachable_socket: wrapper.reachableSockets,
      scope_abstract_sockets: wrapper.scopeAbstractSockets,
      max_processes: wrapper.maxProcesses,
      max_memory_mb: wrapper.maxMemoryMb,
    }),
    ...frame(spec.payload ?? ''),
  ]);
}

function signalName(number: number): string {
  const known = Object.entries(constants.signals).find(([, value]) => value === number);
  return known?.[0] ?? `SIG${number}`;
}

/** Reads the init's last report. */
export function decodeEnd(report: string): ProcessEnd {
  const [kind, status, count, setting, limit] = report.split(' ');
  const leftovers = Number(count);
  const isOverLimit = setting === 'processes' || setting === 'memory_mb';
  const exceeded = isOverLimit ? ({ setting, limit: Number(limit) } as const) : undefined;
  return kind === 'exited'
    ? { kind, code: Number(status), leftovers, exceeded }
    : { kind: 'signaled', signal: signalName(Number(status)), leftovers, exceeded };
}
