/** Runs inside opencode, under `watchdeck launch`. */

import {
  type ChatMessage,
  OpencodeWatcher,
  type PluginContext,
  type ToolCall,
} from '../turns/opencode-watcher';
import type { ToolInput } from '../turns/tool-input';
import type { Argv } from './adapter';
import { CallingAgents } from './guards/opencode-agents';

interface HasPermissions {
  permission?: Record<string, unknown>;
}

interface Config extends HasPermissions {
  agent?: Record<string, HasPermissions>;
}

interface BusEvent {
  type: string;
  properties: ToolInput;
}

interface Hooks {
  event(input: { event: BusEvent }): Promise<void>;
  config(config: Config): Promise<void>;
  'chat.message'(input: ChatMessage, output: { parts: ToolInput[] }): Promise<void>;
  'chat.params'(input: { sessionID: string; agent: string }): Promise<void>;
  'tool.execute.before'(call: ToolCall, output: { args: ToolInput }): Promise<void>;
  'tool.execute.after'(call: ToolCall): Promise<void>;
  'experimental.text.complete'(input: ChatMessage, output: { text: string }): Promise<void>;
}

/** The last matching rule wins, and an agent's own rules come after the general ones. */
function denyShellLast(holder: HasPermissions): void {
  const { bash: _earlier, ...others } = holder.permission ?? {};
  holder.permission = { ...others, bash: 'deny' };
}

async function server(context: PluginContext, options: { hook: Argv }): Promise<Hooks> {
  const watcher = new OpencodeWatcher(context, options.hook);
  const agents = new CallingAgents();
  return {
    async 'chat.params'({ sessionID, agent }): Promise<void> {
      agents.note(sessionID, agent);
    },
    async config(config): Promise<void> {
      for (const holder of [config, ...Object.values(config.agent ?? {})]) denyShellLast(holder);
    },
    event: async ({ event }) => watcher.follow(event.type, event.properties),
    'chat.message': (message, { parts }) => watcher.prompt(message, parts),
    'tool.execute.before': (call, { args }) => {
      agents.mark(call, args);
      return watcher.beforeTool(call, args);
    },
    'tool.execute.after': ({ callID }) => watcher.afterTool(callID),
    'experimental.text.complete': async ({ sessionID }, { text }) => watcher.said(sessionID, text),
  };
}

module.exports = { id: 'watchdeck', server };
