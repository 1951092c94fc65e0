/** Runs inside opencode, under `watchdeck launch`. */
import { spawn } from 'node:child_process';
import type { Argv } from './adapter';

interface HasPermissions {
  permission?: Record<string, unknown>;
}

interface Config extends HasPermissions {
  agent?: Record<string, HasPermissions>;
}

interface BusEvent {
  type: string;
  properties: { sessionID: string; status?: { type: string } };
}

interface Hooks {
  event(input: { event: BusEvent }): Promise<void>;
  config(config: Config): Promise<void>;
  'chat.message'(input: { sessionID: string }): Promise<void>;
}

/** The last matching rule wins, and an agent's own rules come after the general ones. */
function denyShellLast(holder: HasPermissions): void {
  const { bash: _earlier, ...others } = holder.permission ?? {};
  holder.permission = { ...others, bash: 'deny' };
}

/** A failure only means that this conversation will not find its session again. */
function announce([program, ...args]: Argv, event: object): Promise<unknown> {
  const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'] });
  child.stdin.on('error', () => {}).end(JSON.stringify(event));
  return new Promise((resolve) => child.on('error', resolve).on('exit', resolve));
}

async function server(_context: unknown, options: { hook: Argv }): Promise<Hooks> {
  const working = new Set<string>();
  let announced: string | undefined;
  return {
    async event({ event: { type, properties } }): Promise<void> {
      if (type !== 'session.status') return;
      if (properties.status?.type === 'idle') working.delete(properties.sessionID);
      else working.add(properties.sessionID);
    },
    async config(config): Promise<void> {
      for (const holder of [config, ...Object.values(config.agent ?? {})]) denyShellLast(holder);
    },
    async 'chat.message'({ sessionID }): Promise<void> {
      if (announced === sessionID) return;
      announced = sessionID;
      // A call does not name its conversation, so a sub-agent or one that runs alongside shares.
      await announce(options.hook, { session_id: sessionID, shares_session: working.size > 0 });
    },
  };
}

module.exports = { id: 'watchdeck', server };
