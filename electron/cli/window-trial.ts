import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { promisify } from 'node:util';
import { appArmorFix } from '../supervisor/base/runtime/apparmor';
import { appArguments, findElectron } from './electron-runtime';

const TIMEOUT_MS = 30_000;
const MAX_CAUSE_CHARS = 2000;

const CHROMIUM_SANDBOX_ERROR = /No usable sandbox|SUID sandbox helper|move to new namespace/;

export interface WindowProblem {
  cause: string;
  fix?: string;
}

/** Turns what Electron printed as it failed into a cause, and a fix where one is known. */
export function diagnoseWindow(complaint: string): WindowProblem {
  if (!CHROMIUM_SANDBOX_ERROR.test(complaint)) return { cause: complaint.slice(-MAX_CAUSE_CHARS) };
  return {
    cause: "Electron may not make user namespaces here, and Chromium's sandbox needs them.",
    fix: appArmorFix(realpathSync(findElectron())),
  };
}

/** Starts the app only as far as its first line, which comes after Chromium's sandbox is up. */
export async function tryWindow(
  program = findElectron(),
  args = appArguments(),
): Promise<WindowProblem | undefined> {
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
  try {
    await promisify(execFile)(program, [...args, '--trial'], { env, timeout: TIMEOUT_MS });
    return undefined;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    return diagnoseWindow(stderr?.trim() || message);
  }
}
