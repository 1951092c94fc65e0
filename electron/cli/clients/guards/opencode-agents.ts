/** Runs inside opencode, as part of Watchdeck's plugin. */

const TERMS_KEY = '_watchdeck';
/** These run beside a conversation's own agent, and call no tool. */
const BACKGROUND_AGENTS = ['title', 'summary', 'compaction'];

interface ToolCall {
  tool: string;
  sessionID: string;
}

/** Names the agent in each call of Watchdeck's tools, since its rules may differ from another's. */
export class CallingAgents {
  private readonly bySession = new Map<string, string>();

  note(sessionId: string, agent: string): void {
    if (!BACKGROUND_AGENTS.includes(agent)) this.bySession.set(sessionId, agent);
  }

  /** It replaces whatever the model put there. */
  mark({ tool, sessionID }: ToolCall, args: object): void {
    if (!tool.startsWith('watchdeck_')) return;
    Object.assign(args, { [TERMS_KEY]: { agent: this.bySession.get(sessionID) } });
  }
}
