import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RESULT_META_KEY } from '@shared/api/agent-api';
import { describeUnknownTool, isToolName } from '@shared/tools/catalog';
import { SERVER_INSTRUCTIONS } from '@shared/tools/instructions';
import { z } from 'zod';
import { productVersion } from '../../supervisor/base/runtime/installation';
import { type Places, resolvePlaces } from '../../supervisor/base/runtime/places';
import { SERVER_NAME } from '../clients/adapter';
import { ensureSupervisorForAgent } from '../supervisor-starter';
import { takeTerms } from './call-terms';
import { type BridgeOptions, Conversations } from './conversations';
import { Outbox } from './outbox';
import { Progress } from './progress';
import { listResources, RESOURCE_TEMPLATES, readResource } from './resources';
import { StdioTransport } from './stdio-transport';
import { listTools } from './tool-list';

const MAX_NAME_CHARS = 200;
const FAREWELL_MS = 1000;

const clientInfoSchema = z.object({ name: z.string() });

interface Bridge {
  options: BridgeOptions;
  places: Places;
  outbox: Outbox;
  /** Absent until the client has said who it is. */
  conversations?: Conversations;
}

/** Newer revisions of MCP name the client on each request, and older ones once. */
function clientName(server: Server, { mcpReq }: ServerContext): string {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const client = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return clientInfoSchema.safeParse(client).data?.name.slice(0, MAX_NAME_CHARS) ?? 'MCP client';
}

function createServer(bridge: Bridge): Server {
  const { options, places, outbox } = bridge;
  const server = new Server(
    { name: SERVER_NAME, version: productVersion() },
    { capabilities: { tools: {}, resources: {} }, instructions: SERVER_INSTRUCTIONS },
  );
  const conversations = (context: ServerContext): Conversations => {
    bridge.conversations ??= new Conversations(clientName(server, context), places, options);
    return bridge.conversations;
  };

  server.setRequestHandler('tools/list', (_request, context) => {
    // A client that only looks gets no session. A failure here is told on its first call.
    const warmUp =
      options.session === undefined
        ? ensureSupervisorForAgent(places)
        : conversations(context).linkOf().connect();
    warmUp.catch(() => {});
    return { tools: listTools() };
  });

  server.setRequestHandler('tools/call', async (call, context): Promise<CallToolResult> => {
    const { mcpReq } = context;
    const { name: tool, arguments: input, _meta: meta = {} } = call.params;
    const hook = conversations(context).readHook(tool, input, meta);
    if (hook !== undefined) {
      const text = JSON.stringify(
        await conversations(context).answerHook(hook, input, mcpReq.signal),
      );
      return { content: [{ type: 'text', text }] };
    }
    if (!isToolName(tool)) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, describeUnknownTool(tool));
    }
    const { meta: callMeta, ...request } = takeTerms(input, meta);
    const { link, owner } = conversations(context).route(callMeta);
    const progress = new Progress(mcpReq);
    const answer = await link.call({ tool, owner, ...request }, mcpReq.signal, progress.report);
    progress.stop();
    outbox.hold(mcpReq.id, answer, mcpReq.signal);
    const { text, is_error, facts } = answer.result;
    return {
      content: [{ type: 'text', text }],
      isError: is_error,
      _meta: { [RESULT_META_KEY]: facts },
    };
  });

  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: RESOURCE_TEMPLATES,
  }));
  server.setRequestHandler('resources/list', async ({ params }, context) => ({
    resources: await listResources(conversations(context).routeReading(params?._meta ?? {})),
  }));
  server.setRequestHandler('resources/read', ({ params: { uri, _meta = {} } }, context) =>
    readResource(uri, conversations(context).routeReading(_meta, uri)),
  );
  return server;
}

/** Passes an agent's MCP calls to the supervisor, and says whose they are. It decides nothing. */
export function serveBridge(options: BridgeOptions): void {
  const transport = new StdioTransport();
  const bridge: Bridge = { options, places: resolvePlaces(), outbox: new Outbox() };
  const end = async (): Promise<void> => {
    await Promise.race([bridge.conversations?.leave(), sleep(FAREWELL_MS)]);
    // One more turn lets the last acknowledgement out.
    setImmediate(() => process.exit(0));
  };
  transport.answered.on((requestId) => bridge.outbox.settle(requestId, true));
  transport.ended.on(end);
  process.on('SIGTERM', end);
  serveStdio(() => createServer(bridge), { transport });
}
