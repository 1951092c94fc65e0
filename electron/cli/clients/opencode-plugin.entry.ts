/** Runs inside opencode, under `watchdeck launch`. */
import { spawn } from 'node:child_process';
import type { Argv } from './adapter';

interface HasPermissions {
  permission?: Record<string, unknown>;
}

interface Config extends HasPermissions {
  agent?: Record<string, HasPermissions>;
}

interface Hooks {
  config(config: Config): Promise<void>;
  'chat.message'(input: { sessionID: string }): Promise<void>;
}

/** The last matching rule wins, and an agent's own rules come after the general ones. */
function denyShellLast(holder: HasPermissions): void {
  const { bash: _earlier, ...others } = holder.permission ?? {};
  holder.permission = { ...others, bash: 'deny' };
}

/** A failure only means that this conversation will not find its session again. */
function announce([program, ...args]: Argv, conversation: string): Promise<unknown> {
  const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'] });
  child.stdin.on('error', () => {}).end(JSON.stringify({ session_id: conversation }));
  return new Promise((resolve) => child.on('error', resolve).on('exit', resolve));
}

async function server(_context: unknown, options: { hook: Argv }): Promise<Hooks> {
  const announced = new Set<string>();
  return {
    async config(config): Promise<void> {
      for (const holder of [config, ...Object.values(config.agent ?? {})]) denyShellLast(holder);
    },
    async 'chat.message'({ sessionID }): Promise<void> {
      if (announced.has(sessionID)) return;
      announced.add(sessionID);
      await announce(options.hook, sessionID);
    },
  };
}

module.exports = { id: 'watchdeck', server };
