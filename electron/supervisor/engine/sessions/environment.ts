import picomatch from 'picomatch';

export type Environment = Record<string, string>;

/** These describe the process that was asked, and would mislead or subvert the command's shell. */
const PROCESS_NAMES =
  /^(ELECTRON_.*|WATCHDECK_.*|CHROME_DESKTOP|BASH_ENV|BASH_FUNC_.*|ENV|SHELLOPTS|BASHOPTS|PS1|SHLVL|PWD|OLDPWD|COLUMNS|LINES|_)$/;

/** Nobody sees a pager or an editor, so a command must never wait for one. */
const UNATTENDED: Environment = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  SYSTEMD_PAGER: 'cat',
  // Git keeps the message that it proposed, and gives up where there is none.
  GIT_EDITOR: 'true',
  EDITOR: 'false',
  VISUAL: 'false',
};

export interface FilteredEnvironment {
  kept: Environment;
  withheld: string[];
}

export function withholdSecrets(source: Environment, secretNames: string[]): FilteredEnvironment {
  const isSecret = picomatch(secretNames, { nocase: true });
  const kept: Environment = {};
  const withheld: string[] = [];
  for (const [name, value] of Object.entries(source)) {
    if (PROCESS_NAMES.test(name)) continue;
    if (isSecret(name)) withheld.push(name);
    else kept[name] = value;
  }
  return { kept, withheld: withheld.sort() };
}

export function commandEnvironment(
  session: Environment,
  options: { tty: boolean; confined: boolean },
): Environment {
  const environment: Environment = {
    ...session,
    ...UNATTENDED,
    TERM: options.tty ? 'xterm-256color' : 'dumb',
  };
  if (options.confined) delete environment.SSH_AUTH_SOCK;
  return environment;
}
