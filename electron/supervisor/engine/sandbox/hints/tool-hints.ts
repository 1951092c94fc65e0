import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Hint } from '@shared/execution';
import { accessTo } from '../mount-plan';
import type { Failure } from './failure';
import { makeHint } from './hint';
import { pathRequest } from './requests';

const CHROMIUM_SANDBOX_ERROR =
  /No usable sandbox!|The SUID sandbox helper binary was found, but is not configured|Failed to move to new namespace|The setuid sandbox is not running as root/;

/** How package managers report a registry that wants a login. pip asks for one on its input. */
const LOGIN_ERROR =
  /\bERR_PNPM_FETCH_401\b|\b401:? \(?Unauthorized\b|\b(HTTP error|status code:?) 401\b|^User for \S+: |\bno token found for\b/im;

/** Version managers that are shell functions, with the script under the home folder that defines each. */
const SHELL_FUNCTIONS = [
  { name: 'nvm', variable: 'NVM_DIR', folder: '.nvm', script: 'nvm.sh' },
  { name: 'sdk', variable: 'SDKMAN_DIR', folder: '.sdkman', script: 'bin/sdkman-init.sh' },
  { name: 'gvm', variable: 'GVM_ROOT', folder: '.gvm', script: 'scripts/gvm' },
];

export function chromiumHint({ output }: Failure): Hint | undefined {
  if (!CHROMIUM_SANDBOX_ERROR.test(output)) return undefined;
  return makeHint(
    'nested_sandbox',
    'Chromium cannot start its own sandbox inside this one, whatever its message advises about the machine.',
    "Start it with --no-sandbox: `args: ['--no-sandbox']` in Puppeteer, or `chromiumSandbox: false` in Playwright. It stays confined, and needs no grant.",
  );
}

export function loginHint({ output, plan, loginFiles = [] }: Failure): Hint | undefined {
  const path = loginFiles.find((file) => accessTo(plan, file) === 'hidden');
  if (path === undefined || !LOGIN_ERROR.test(output)) return undefined;
  return makeHint(
    'filesystem',
    `${path} is given without its tokens and passwords in this sandbox.`,
    `${pathRequest('read', path)} Keep the grants that this call had.`,
  );
}

/** Commands get the variables of the user's shell profile, and none of its functions. */
export function shellFunctionHint(output: string, env: Record<string, string>): Hint | undefined {
  for (const { name, variable, folder, script } of SHELL_FUNCTIONS) {
    if (!output.includes(`: ${name}: command not found`)) continue;
    const path = join(env[variable] ?? join(env.HOME ?? '/', folder), script);
    if (!existsSync(path)) continue;
    return makeHint(
      'shell_function',
      `${name} is a shell function, and commands do not load the user's shell profile.`,
      `Begin the line with \`. '${path}';\`. What it selects lasts for that line alone.`,
    );
  }
  return undefined;
}
