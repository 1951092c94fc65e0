import type { ShellSetting } from '@shared/api/settings';
import { WatchdeckError } from '@shared/errors';
import { SHELL_STREAM_CHARS } from '@shared/limits';
import { SHELL_DEFAULTS } from '@shared/tools/shell-tool';
import type { ConfigSource } from '../../base/config/schema';
import { chooseShell, type Machine, SHELL_VARIABLE } from './shell-kinds';

const CEILING_VARIABLE = 'WATCHDECK_TOOL_TIMEOUT_MAX_SECONDS';
const REDACTED = '<redacted>';

/** The longest timeout of a synchronous run. It never falls below the default timeout. */
export function timeoutCeiling(env: NodeJS.ProcessEnv): { seconds: number; source: string } {
  const seconds = Number(env[CEILING_VARIABLE]);
  if (!Number.isFinite(seconds) || seconds <= 0) {
    return { seconds: SHELL_DEFAULTS.ceilingSeconds, source: 'built-in' };
  }
  return { seconds: Math.max(seconds, SHELL_DEFAULTS.timeoutSeconds), source: CEILING_VARIABLE };
}

function builtIn(key: string, value: number | boolean, comment: string): ShellSetting {
  return { key, current: value, default: value, configurable: false, comment, source: 'built-in' };
}

/** All seven rows, or an error where any one of them cannot be known. */
export function appliedSettings(config: ConfigSource, machine: Machine): ShellSetting[] {
  if (!config.trusted) {
    const message =
      'config.yml has been invalid since Watchdeck started, so the settings are not known. The operator can find the line with "watchdeck doctor".';
    throw new WatchdeckError('SETTINGS_UNAVAILABLE', message);
  }
  const shell = chooseShell(config.current.shell_kind, machine);
  const ceiling = timeoutCeiling(machine.env);
  const rows: ShellSetting[] = [
    {
      key: 'shell_kind',
      current: shell.kind,
      default: null,
      configurable: true,
      comment: `The language of commands. The operator sets shell_kind in config.yml, or else ${SHELL_VARIABLE}.`,
      source: shell.source,
    },
    builtIn(
      'sync_timeout_default_seconds',
      SHELL_DEFAULTS.timeoutSeconds,
      'For a run that gives no timeout.',
    ),
    {
      key: 'sync_timeout_max_seconds',
      current: ceiling.seconds,
      default: SHELL_DEFAULTS.ceilingSeconds,
      configurable: true,
      comment: `Longer work needs async. The operator sets ${CEILING_VARIABLE} where Watchdeck starts.`,
      source: ceiling.source,
    },
    builtIn(
      'result_max_chars',
      SHELL_STREAM_CHARS,
      'An upper bound for each stream. The 40 KB of a whole result, which both share, is reached first.',
    ),
    builtIn('async_default', false, 'For a run that does not say.'),
    builtIn(
      'async_reminder_default_seconds',
      SHELL_DEFAULTS.reminderSeconds,
      'For a job that gives no reminder.',
    ),
    {
      key: 'command_policy',
      current: REDACTED,
      default: REDACTED,
      configurable: true,
      comment: "The operator's mode, rules and policy file. They are never shown here.",
      source: 'mode, rules and policy file',
    },
  ];
  return rows.map((row) => ({
    ...row,
    comment: `${row.comment} See the manual's settings#${row.key}.`,
  }));
}
