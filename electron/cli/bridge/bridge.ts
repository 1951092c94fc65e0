import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RESULT_META_KEY } from '@shared/api/agent-api';
import { toolCatalog } from '@shared/tools/catalog';
import { SERVER_INSTRUCTIONS } from '@shared/tools/instructions';
import { z } from 'zod';
import { productVersion } from '../../supervisor/runtime/installation';
import { resolvePlaces } from '../../supervisor/runtime/places';
import { StdioTransport } from './stdio-transport';
import { type Answer, SupervisorLink } from './supervisor-link';

export interface BridgeOptions {
  session?: string;
  budgetMs?: number;
}

function listTools(): Tool[] {
  return Object.entries(toolCatalog).map(([name, { description, input }]) => {
    const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
    return { name, description, inputSchema: inputSchema as Tool['inputSchema'] };
  });
}

/** Holds each answer until it has been written to the agent, or its call is cancelled. */
class Outbox {
  private readonly unwritten = new Map<string | number, Answer>();

  hold(requestId: string | number, answer: Answer, signal: AbortSignal): void {
    if (answer.result.receipt === undefined) return;
    this.unwritten.set(requestId, answer);
    if (signal.aborted) this.settle(requestId, false);
  }

  settle(requestId: string | number, delivered: boolean): void {
    void this.unwritten.get(requestId)?.settle(delivered);
    this.unwritten.delete(requestId);
  }
}

/** Passes an agent's MCP calls to the supervisor. It validates and decides nothing itself. */
export function serveBridge(options: BridgeOptions): void {
  const transport = new StdioTransport();
  const outbox = new Outbox();
  let clientName = 'MCP client';
  const link = new SupervisorLink(resolvePlaces(), () => ({
    session_id: options.session,
    workspace: process.cwd(),
    budget_ms: options.budgetMs,
    client: { name: clientName, own_shell: 'unknown', wake: 'wait' },
  }));
  transport.answered.on((requestId) => outbox.settle(requestId, true));
  // One more turn lets the last acknowledgement out.
  transport.ended.on(() => setImmediate(() => process.exit(0)));

  const createServer = (): Server => {
    const server = new Server(
      { name: 'watchdeck', version: productVersion() },
      { capabilities: { tools: {} }, instructions: SERVER_INSTRUCTIONS },
    );
    const learnName = (): void => {
      clientName = server.getClientVersion()?.name.slice(0, 200) ?? clientName;
    };
    server.setRequestHandler('tools/list', () => {
      learnName();
      // Attaching now shows the agent in the window. A failure is told on its first call.
      link.connect().catch(() => {});
      return { tools: listTools() };
    });
    server.setRequestHandler(
      'tools/call',
      async ({ params }, { mcpReq }): Promise<CallToolResult> => {
        learnName();
        const answer = await link.call(
          { tool: params.name, input: params.arguments },
          mcpReq.signal,
        );
        outbox.hold(mcpReq.id, answer, mcpReq.signal);
        const { text, is_error, facts } = answer.result;
        return {
          content: [{ type: 'text', text }],
          isError: is_error,
          _meta: { [RESULT_META_KEY]: facts },
        };
      },
    );
    return server;
  };
  serveStdio(createServer, { transport });
}
