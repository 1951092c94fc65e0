// An MCP server of the user's own, which must still be there under `watchdeck launch`.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new McpServer({ name: 'theirs', version: '1.0.0' });
  server.registerTool('greet', { description: 'Says hello.' }, () => ({
    content: [{ type: 'text', text: 'hello' }],
  }));
  server.registerTool('linger', { description: 'Never ends.' }, () => new Promise(() => {}));
  return server;
});
