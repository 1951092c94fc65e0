import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Authority, Network, PathGrant, Tier } from '@shared/boundary';
import type { Execution } from '@shared/execution';
import { onTestFinished } from 'vitest';
import { launch } from '../../../base/process/launch';
import { launchCollecting } from '../../../base/process/launch-collecting';
import type { LaunchSpec } from '../../../base/process/launch-spec';
import { createScratch } from '../../../testing/scratch';
import { testServices } from '../../../testing/services';
import { createSandbox } from '../create-sandbox';
import { limitHints } from '../limit-hints';
import { identityOf } from '../real-path';

export interface RunOptions {
  tier?: Tier;
  direct?: boolean;
  network?: Network;
  grants?: PathGrant[];
  session?: string;
  workspace?: string;
  stdio?: LaunchSpec['stdio'];
  env?: Record<string, string>;
}

/** The values of the `landlock` setting. Off stands in for an old kernel. */
export const ON_AND_OFF = [true, false];

export function writeFile(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

export function grant(access: PathGrant['access'], path: string, scope?: 'git'): PathGrant {
  const stats = statSync(path);
  const natural = stats.isDirectory() ? 'tree' : stats.isSocket() ? 'socket' : 'file';
  return { access, path, requested: path, scope: scope ?? natural, identity: identityOf(path) };
}

export function authorityOf(options: RunOptions): Authority {
  return {
    tier: options.tier ?? 'workspace-write',
    confinement: options.direct ? 'none' : 'kernel',
    grants: { network: options.network ?? false, paths: options.grants ?? [] },
    bypass: options.direct ?? false,
  };
}

/** The real sandbox and launcher in a scratch world, with no engine above them. */
export async function createWorld(
  config: object = {},
  scratch = createScratch(),
  backend = { createSandbox, launch },
) {
  const services = testServices(config, scratch);
  const sandbox = await backend.createSandbox(services);
  const running = new Set<ReturnType<typeof launchCollecting>>();
  onTestFinished(async () => {
    for (const run of running) run.process.stop();
    await Promise.all([...running].map((run) => run.ended));
    await sandbox.dispose();
  });

  async function prepare(command: string, options: RunOptions = {}) {
    const cwd = options.workspace ?? scratch.workspace;
    const session = { id: options.session ?? 'one', workspace: cwd };
    const confinement = await sandbox.confine(session, authorityOf(options), {
      ...scratch.env,
      ...options.env,
    });
    const { env, wrapper } = confinement;
    const stdio = options.stdio ?? 'merged';
    const spec: LaunchSpec = { argv: ['bash', '-c', command], cwd, env, wrapper, stdio };
    return { spec, session, confinement };
  }

  async function start(command: string, options?: RunOptions) {
    const { spec, session, confinement } = await prepare(command, options);
    const { cwd, wrapper } = spec;
    const run = launchCollecting(spec, sandbox.launch ?? backend.launch);
    running.add(run);
    const result = run.ended.then((end) => {
      const code = end.kind === 'exited' ? end.code : undefined;
      const facts = { execution_id: 'x1', session_id: session.id, command, cwd, exit_code: code };
      const execution = { ...facts, ending: end.kind, hints: limitHints(end) } as Execution;
      const hints = [...execution.hints, ...confinement.conclude(execution, run.output())];
      return {
        end,
        code,
        hints: hints.map(({ kind, text }) => ({ kind, text })),
        output: run.output(),
      };
    });
    return { ...run, wrapper, result };
  }

  return {
    ...scratch,
    services,
    sandbox,
    start,
    specOf: async (command: string, options?: RunOptions) => (await prepare(command, options)).spec,
    run: async (command: string, options?: RunOptions) => (await start(command, options)).result,
    /** Runs a script on the host, outside any sandbox. */
    host: (script: string, cwd = scratch.workspace): string =>
      execFileSync('bash', ['-ec', script], { cwd, env: scratch.env, stdio: 'pipe' }).toString(),
    outside: (name: string): string => join(scratch.root, name),
  };
}
