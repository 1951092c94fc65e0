import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installationRoot } from '../../runtime/installation';
import type { LaunchSpec } from '../launch-spec';

export function launchFromAnotherProcess(spec: LaunchSpec): ChildProcess {
  const script = join(__dirname, 'launch-and-wait.ts');
  const child = spawn(process.execPath, ['--import', 'tsx', script, JSON.stringify(spec)], {
    cwd: installationRoot,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}
