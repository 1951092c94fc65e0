import { closeSync, fstatSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LaunchSpec } from '../launch-spec';

/**
 * What a wrapper runs inside its boundary, in the place of the init: a shell command that reads
 * the real one from descriptor 5. That keeps the command's environment away from the wrapper, and
 * out of the argument lists that other users can see.
 */
export const TAKE_OVER = 'eval "$(/bin/cat <&5)"';

/** An argument of a wrapper, which the launcher completes with the command's own terminal. */
export const TERMINAL_ARGUMENT = 'TERMINAL=';

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** On macOS `/bin/sh` is bash, which ends at an assignment to one of these. */
const READ_ONLY_IN_BASH = ['BASHOPTS', 'BASH_VERSINFO', 'EUID', 'PPID', 'SHELLOPTS', 'UID'];

function canExport(name: string): boolean {
  return VARIABLE_NAME.test(name) && !READ_ONLY_IN_BASH.includes(name);
}

function literal(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function startScript({ argv, cwd, env, payload }: LaunchSpec): string {
  const variables = Object.entries(env);
  // Only what the shell cannot set goes through `env`, whose arguments other users can see.
  const others = variables.filter(([name]) => !canExport(name)).map((pair) => pair.join('='));
  const words = others.length > 0 ? ['/usr/bin/env', '--', ...others, ...argv] : argv;
  return [
    `cd -- ${literal(cwd)} || exit`,
    ...variables
      .filter(([name]) => canExport(name))
      .map(([name, value]) => `export ${name}=${literal(value)}`),
    'echo started >&6',
    `exec ${words.map(literal).join(' ')} ${payload === undefined ? '4<&-' : ''} 5<&- 6>&-`,
  ].join('\n');
}

/** Three unnamed files, which carry a command through its wrapper and tell whether it started. */
export class Handover {
  /** The child's descriptors 4, 5 and 6. */
  readonly descriptors: [payload: number, script: number, receipt: number];

  constructor(spec: LaunchSpec) {
    const folder = mkdtempSync(join(tmpdir(), 'watchdeck-launch-'));
    const paths = { payload: join(folder, 'payload'), script: join(folder, 'script') };
    try {
      writeFileSync(paths.payload, spec.payload ?? '');
      writeFileSync(paths.script, startScript(spec));
      this.descriptors = [
        openSync(paths.payload, 'r'),
        openSync(paths.script, 'r'),
        openSync(join(folder, 'receipt'), 'w'),
      ];
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  commandStarted(): boolean {
    return fstatSync(this.descriptors[2]).size > 0;
  }

  close(): void {
    for (const descriptor of this.descriptors) closeSync(descriptor);
  }
}
