import type { TaskFields } from '@shared/task';
import { builtFile } from '../../base/runtime/installation';
import { quote } from '../../base/shell-syntax/script';
import { bashProgram } from '../../engine/executions/bash-program';
import type { ExecutionRequest } from '../../engine/executions/request';
import type { Environment } from '../../engine/sessions/environment';
import { parseDuration } from './duration';

function commonTo({ name, timeout }: TaskFields): Omit<ExecutionRequest, 'command' | 'program'> {
  return {
    kind: 'bash',
    stdio: 'merged',
    description: `Task ${name}`,
    timeoutMs: timeout === undefined ? undefined : parseDuration(timeout),
    joinable: false,
  };
}

export function commandRequest(task: TaskFields): ExecutionRequest {
  const { command = '', network } = task;
  return {
    ...commonTo(task),
    command,
    program: bashProgram(command),
    requested: network ? { bypass: false, network, read: [], write: [] } : undefined,
  };
}

/** `watchdeck launch`, with no terminal UI. `env` adds what a client needs and no command gets. */
export function agentRequest(
  task: TaskFields,
  sessionId: string,
  env: Environment,
): ExecutionRequest {
  const { agent = '', prompt = '', args = [], confine } = task;
  const confinement = confine === undefined ? [] : [confine ? '--confine' : '--no-confine'];
  const passedOn = args.length > 0 ? ['--', ...args] : [];
  const words = [
    'launch',
    agent,
    ...confinement,
    '--session',
    sessionId,
    '--prompt',
    prompt,
    ...passedOn,
  ];
  return {
    ...commonTo(task),
    command: ['watchdeck', ...words].map(quote).join(' '),
    program: {
      dialect: 'posix',
      argv: [process.execPath, builtFile('cli.cjs'), ...words],
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    },
    startsAgent: true,
  };
}
