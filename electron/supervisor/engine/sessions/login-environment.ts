import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Alerts } from '../../base/runtime/alerts';
import type { Environment } from './environment';

const CAPTURE_TIMEOUT_MS = 10_000;

function parseEntries(listing: string): Environment {
  const environment: Environment = {};
  for (const entry of listing.split('\0')) {
    const equals = entry.indexOf('=');
    if (equals > 0) environment[entry.slice(0, equals)] = entry.slice(equals + 1);
  }
  return environment;
}

function askLoginShell(shell: string, own: Environment, home: string): Promise<Environment> {
  // Profiles print greetings and start daemons that hold the pipe, so markers frame the answer.
  const marker = randomUUID();
  const script = `printf ${marker}; env -0; printf ${marker}`;
  return new Promise((resolve, reject) => {
    const child = spawn(shell, ['-i', '-l', '-c', script], {
      cwd: home,
      env: own,
      stdio: ['ignore', 'pipe', 'ignore'],
      // An interactive shell would otherwise take over the terminal that started us.
      detached: true,
      timeout: CAPTURE_TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    let printed = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      printed += text;
      const [, listing, rest] = printed.split(marker);
      if (listing === undefined || rest === undefined) return;
      resolve(parseEntries(listing));
      child.stdout.destroy();
    });
    child.on('error', reject);
    child.on('exit', (_code, signal) => signal && child.stdout.destroy());
    child.on('close', () => reject(new Error('it ended or timed out before it answered')));
  });
}

/** Some profiles replace PATH, which would lose what the terminal that started us had added. */
function mergePaths(...paths: (string | undefined)[]): string {
  const folders = paths.flatMap((path) => path?.split(delimiter) ?? []);
  return [...new Set(folders.filter((folder) => folder !== ''))].join(delimiter);
}

/**
 * The environment that the user's own terminal would have. An app started from the desktop gets
 * a bare one, and a login shell is too slow to start for each command, so it is asked once.
 */
export async function captureLoginEnvironment(
  inherited: NodeJS.ProcessEnv,
  home: string,
  alerts: Alerts,
): Promise<Environment> {
  const entries = Object.entries(inherited).filter(([name]) => !name.startsWith('ELECTRON_'));
  const own = Object.fromEntries(entries) as Environment;
  if (process.platform === 'win32') return own;
  const shell = own.SHELL || '/bin/bash';
  try {
    const login = await askLoginShell(shell, own, home);
    return { ...login, PATH: mergePaths(login.PATH, own.PATH) };
  } catch (error) {
    alerts.raise({
      id: 'login-environment',
      severity: 'warning',
      text: `Your shell profile could not be read from ${shell}: ${messageOf(error)}. Commands may not find tools that it adds to PATH.`,
    });
    return own;
  }
}
