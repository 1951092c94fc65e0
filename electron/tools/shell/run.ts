import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { YIELD_MS } from '@shared/limits';
import { permissionRequestOf } from '@shared/tools/permission-fields';
import { SHELL_DEFAULTS, type ShellInput } from '@shared/tools/shell-tool';
import type { ExecutionRequest } from '../../supervisor/engine/executions/request';
import { checkUnmoved, isWithin } from '../../supervisor/engine/sandbox/real-path';
import type { AgentFace } from '../../supervisor/faces/agent-face';
import { runInForeground } from '../run-in-foreground';
import type { ToolContext, ToolReply } from '../tool';
import { type JobFacts, jobReply } from './job-reply';

type Lifetime = Pick<ExecutionRequest, 'durable' | 'timeoutMs' | 'isAnswered' | 'hooks'>;

function workingFolder(workspace: string, requested: string | undefined): string {
  checkUnmoved('The workspace', workspace);
  const path = resolve(workspace, requested ?? '.');
  if (!existsSync(path) || !statSync(path).isDirectory()) {
    throw new WatchdeckError(
      'invalid_input',
      `working_dir must be a folder that exists, and this is none: ${path}`,
    );
  }
  const real = realpathSync.native(path);
  if (isWithin(real, workspace)) return real;
  const message = `working_dir ${real} is outside the workspace ${workspace}. Leave it out, and begin the command with "cd /that/path &&".`;
  throw new WatchdeckError('invalid_input', message);
}

function synchronous(
  { timeout = SHELL_DEFAULTS.timeoutSeconds }: ShellInput<'run'>,
  agent: AgentFace,
): Lifetime {
  const ceiling = agent.shellTimeoutCeilingSeconds;
  if (timeout > ceiling) {
    const message = `A timeout of ${timeout} s is above the ceiling of ${ceiling} s. Run longer work with async: true.`;
    throw new WatchdeckError('invalid_input', message);
  }
  return { timeoutMs: Math.round(timeout * 1000), hooks: agent.samplingHooks() };
}

function durable(
  { reminder = SHELL_DEFAULTS.reminderSeconds }: ShellInput<'run'>,
  agent: AgentFace,
): Lifetime {
  return {
    durable: true,
    isAnswered: ({ state, started_at }) => state === 'queued' || started_at !== undefined,
    hooks: agent.reminderHooks(reminder * 1000),
  };
}

export async function run(
  input: ShellInput<'run'>,
  reasoning: string | undefined,
  context: ToolContext,
): Promise<ToolReply<JobFacts>> {
  const { agent } = context;
  const request: ExecutionRequest = {
    kind: 'shell',
    command: input.command,
    program: agent.shellProgram(input.command),
    stdio: 'split',
    description: reasoning,
    workdir: workingFolder(agent.workspace, input.working_dir),
    requested: permissionRequestOf(input),
    ...(input.async ? durable(input, agent) : synchronous(input, agent)),
  };
  const id = await runInForeground(request, input.async ? YIELD_MS.max : Infinity, context);
  return jobReply(id, { unfinished: 'ok', finished: 'ok' }, context);
}
