import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { LaunchSpec } from '../../base/process/launch-spec';
import { analyze } from '../../base/shell-syntax/analyze';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { ExecutionStep } from '../../engine/executions/steps';
import type { PreparedStep } from '../../engine/launch/launch';
import { planGit } from '../../engine/permissions/git-plan';
import { stepsOf } from '../../engine/permissions/steps';
import type { Subject } from '../../engine/permissions/verdict';
import type { Sessions } from '../../engine/sessions/sessions';
import { ConfigWriter } from './config-writer';
import { GatedCommand, type GateParts } from './gated-command';

function hasGitGrant({ authority }: LiveExecution): boolean {
  const { confinement, grants } = authority;
  return confinement === 'kernel' && grants.paths.some(({ scope }) => scope === 'git');
}

/**
 * Lets a command with the git grant change git's configuration and hooks, which stay mounted
 * read-only. What could run a program takes effect only after a card. Other commands skip it.
 */
export class GitGate {
  readonly beforeSandbox: ExecutionStep = {
    prepare: (live, _spec, dialect) => this.open(live, dialect),
  };
  readonly afterSandbox: ExecutionStep = { prepare: (live, spec) => this.enclose(live, spec) };
  private readonly parts: GateParts;
  private readonly commands = new Map<LiveExecution, GatedCommand>();

  constructor(
    parts: Omit<GateParts, 'writer' | 'copies'>,
    private readonly sessions: Sessions,
  ) {
    const { state, cache } = parts.services.places;
    const copies = join(cache, 'git-hooks');
    // Left by a supervisor that was killed. Nobody allowed what they hold.
    rmSync(copies, { recursive: true, force: true });
    this.parts = { ...parts, copies, writer: new ConfigWriter(join(state, 'git-writes')) };
  }

  /** Durable jobs go on, and their renames meet the mount from here on. */
  async dispose(): Promise<void> {
    await Promise.all([...this.commands.values()].map((command) => command.close()));
  }

  private async open(live: LiveExecution, dialect: Subject['dialect']): Promise<PreparedStep> {
    if (process.platform !== 'linux' || !hasGitGrant(live)) return {};
    const { session_id, command: text, cwd } = live.record;
    const { home } = this.parts.services.places;
    const steps = dialect === 'posix' ? stepsOf(analyze(text).commands, cwd, home) : [];
    const { workspace } = this.sessions.get(session_id);
    const command = new GatedCommand(live, workspace, planGit(steps, home), this.parts);
    await command.open();
    this.commands.set(live, command);
    return {
      finish: async () => {
        this.commands.delete(live);
        return [];
      },
    };
  }

  private async enclose(live: LiveExecution, { wrapper }: LaunchSpec): Promise<PreparedStep> {
    const command = this.commands.get(live);
    if (command === undefined || wrapper === undefined) return {};
    return {
      changes: { wrapper: await command.enclose(wrapper) },
      finish: () => command.conclude(),
    };
  }
}
