/** The part of Claude Code's interface for mods that Watchdeck uses. */

export interface BashInput {
  command: string;
  description?: string;
  timeout?: number;
  run_in_background?: boolean;
}

/** A call. The tool's input lies beside these members. */
export interface ToolEvent {
  tool: string;
  tool_use_id?: string;
}

export interface Verdict {
  decision: 'allow' | 'ask' | 'deny';
  reason?: string;
  /** The rule, the hook's event or the setting that decided. */
  rule?: string;
  hook?: string;
  setting?: string;
}

interface ToolResult {
  deny?: string;
  result?: unknown;
  text?: string;
}

interface McpResult {
  content: { text?: string }[];
  isError: boolean;
}

export interface Engine {
  env: { get(name: string): Promise<string | undefined> };
  fs: { write(path: string, text: string): Promise<unknown> };
  mcp: { call(server: string, tool: string, input: object): Promise<McpResult> };
  tool: {
    call(call: ToolEvent & BashInput): Promise<ToolResult>;
    check(query: { tool: string; input: BashInput }): Promise<Verdict>;
  };
}

interface Events {
  'command.run': [object, object];
  'tool.describe': [object, { description: string }];
  'tool.call': [ToolEvent & Record<string, unknown>, ToolResult];
  'tool.check': [ToolEvent & { input: BashInput }, Verdict];
  'tool.run': [ToolEvent & BashInput, ToolResult];
}

type Hook<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: ((event: Events[Name][0]) => Promise<Events[Name][1]>) & { origin: { plugin: string } },
) => Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): unknown;
  <Name extends keyof Events>(
    name: Name,
    matcher: { tool: string | RegExp },
    hook: Hook<Name>,
  ): { catch(fallback: () => Events[Name][1]): unknown };
}
