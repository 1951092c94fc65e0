import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type ShellKind, shellKindSchema } from '@shared/tools/shell-tool';
import { findOnPath } from '../../base/runtime/find-program';
import { bashProgram } from '../../engine/executions/bash-program';
import type { Program } from '../../engine/executions/request';

export const SHELL_VARIABLE = 'WATCHDECK_SHELL';

/** Without this PowerShell reports every failing program's status as 1. */
const PASS_ON_STATUS = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }';

export interface ShellChoice {
  kind: ShellKind;
  source: 'config.yml' | typeof SHELL_VARIABLE | 'discovery';
}

/** The machine as the supervisor sees it. A session's own PATH may lead into its workspace. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
}

function findPowerShell({ env, platform }: Machine): string | undefined {
  return findOnPath('pwsh', env, platform) ?? findOnPath('powershell', env, platform);
}

/** PowerShell makes this folder at its first start, and dies where a sandbox keeps it from that. */
function makePowerShellFolder({ platform, env }: Machine): void {
  if (platform === 'win32' || env.HOME === undefined) return;
  const data = env.XDG_DATA_HOME || join(env.HOME, '.local', 'share');
  mkdirSync(join(data, 'powershell', 'Modules'), { recursive: true });
}

function discover(machine: Machine): ShellKind {
  if (machine.platform !== 'win32') return 'posix';
  return findPowerShell(machine) === undefined ? 'cmd' : 'powershell';
}

/** By configuration, then the environment, then discovery. An invalid value is passed over. */
export function chooseShell(configured: string | undefined, machine: Machine): ShellChoice {
  const set = shellKindSchema.safeParse(configured);
  if (set.success) return { kind: set.data, source: 'config.yml' };
  const named = shellKindSchema.safeParse(machine.env[SHELL_VARIABLE]?.trim().toLowerCase());
  if (named.success) return { kind: named.data, source: SHELL_VARIABLE };
  return { kind: discover(machine), source: 'discovery' };
}

/** Only bash's text can be parsed. The rest is `opaque`, and judged as any unparsable command is. */
export function shellProgram(kind: ShellKind, command: string, machine: Machine): Program {
  switch (kind) {
    case 'posix':
      return bashProgram(command);
    case 'gitbash': {
      const programFiles = machine.env.ProgramFiles ?? 'C:\\Program Files';
      return bashProgram(command, `${programFiles}\\Git\\bin\\bash.exe`);
    }
    case 'wsl':
      return { dialect: 'posix', argv: ['wsl.exe', '--exec', 'bash', '-c', '--', command] };
    case 'cmd':
      return {
        dialect: 'opaque',
        argv: [machine.env.ComSpec ?? 'cmd.exe', '/d', '/s', '/c', command],
      };
    case 'powershell': {
      makePowerShellFolder(machine);
      const options = ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command'];
      return {
        dialect: 'opaque',
        argv: [findPowerShell(machine) ?? 'pwsh', ...options, `${command}\n${PASS_ON_STATUS}`],
        env: { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
      };
    }
  }
}
