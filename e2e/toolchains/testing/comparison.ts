import { execFile, execFileSync } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { AgentClient } from '../../../electron/gateway/agent-client';
import { requestIn } from '../../../electron/supervisor/engine/sandbox/testing/requests';
import { createScratch, type Scratch } from '../../../electron/supervisor/testing/scratch';
import { Rig } from '../../../electron/tools/testing/rig';
import { asking } from '../../testing/agent';
import { PROGRAMS } from './programs';
import { Registry } from './registry';

type Variables = Record<string, string>;

export interface Options {
  programs?: (keyof typeof PROGRAMS)[];
  /** Fills the registry, and gives the user's further variables. */
  variables?(registry: Registry): Variables;
}

/** Two like users with a real tool. One works through Watchdeck, and the control without it. */
export async function compare({ programs = [], variables }: Options = {}) {
  const folders = await Promise.all(programs.map((name) => PROGRAMS[name]()));
  const rig = await Rig.start();
  const control = createScratch();
  const registry = await Registry.start();
  onTestFinished(async () => {
    registry.site.close();
    // Go leaves read-only folders, in the user's cache and in the repository's.
    execFileSync('chmod', ['-R', 'u+rwX', control.root, rig.scratch.root]);
    control.remove();
  });
  const further = variables?.(registry) ?? {};

  function environmentOf({ env, home }: Scratch): Variables {
    const own = Object.entries(further).map(([name, value]) => [name, value.replace('~', home)]);
    const { PATH: first, ...rest } = Object.fromEntries(own);
    const PATH = [first, ...folders, env.PATH].filter(Boolean).join(':');
    // A tool that turned to its public registry would only meet this server's refusal.
    const fence = { https_proxy: registry.site.url, no_proxy: '127.0.0.2' };
    return { ...env, ...fence, npm_config_update_notifier: 'false', ...rest, PATH };
  }

  function direct(scratch: Scratch, script: string) {
    const options = { cwd: scratch.workspace, env: environmentOf(scratch) };
    return new Promise<{ code: number; output: string }>((resolve) => {
      execFile('bash', ['-c', `exec 2>&1 </dev/null; ${script}`], options, (error, output) =>
        resolve({ code: Number(error?.code ?? 0), output: output.replaceAll(scratch.root, '') }),
      );
    });
  }

  async function attach(changes: Variables = {}): Promise<void> {
    const environment = { ...environmentOf(rig.scratch), ...changes };
    const { workspace } = rig.scratch;
    rig.client = await AgentClient.attach(rig.places, { workspace, environment });
  }
  await attach();

  /** With `permissions`, it allows one card. Any other card leaves the result unfinished. */
  async function inside(command: string, permissions?: object) {
    const call = rig.bash(command, permissions && asking(permissions));
    if (permissions) await rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
    const { exit_code, output, hints, text } = await call;
    const plain = String(output ?? text).replaceAll(rig.scratch.root, '');
    return { code: exit_code, output: plain, hints, request: requestIn(hints ?? []) };
  }

  return {
    rig,
    registry,
    attach,
    inside,
    outside: (script: string) => direct(control, script),
    /** Runs on the host, as the user who works through Watchdeck. */
    onHost: (script: string) => direct(rig.scratch, script),
    registryGrant: { network: [registry.site.host] },
    /** What both users did before. */
    async prepare(script: string): Promise<void> {
      for (const scratch of [rig.scratch, control]) {
        const { code, output } = await direct(scratch, `set -e; ${script}`);
        expect(code, output).toBe(0);
      }
    },
    /** The line must succeed and print `expected`, both outside and inside. */
    async expectAlike(command: string, expected: string, permissions?: object): Promise<void> {
      expect(await direct(control, command)).toEqual({ code: 0, output: expected });
      const { code, output, hints } = await inside(command, permissions);
      expect({ code, output, hints }).toEqual({ code: 0, output: expected, hints: [] });
    },
  };
}

/** Shows a command's output only where it fails, as progress and timings differ from run to run. */
export function quietly(command: string): string {
  return `{ log=$(${command} 2>&1) || { echo "$log"; false; }; }`;
}
