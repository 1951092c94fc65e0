import type { Tool } from '@modelcontextprotocol/server';
import { toolCatalog } from '@shared/tools/catalog';
import { z } from 'zod';

export function listTools(): Tool[] {
  return Object.entries(toolCatalog).map(([name, { description, input }]) => {
    const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
    return { name, description, inputSchema: inputSchema as Tool['inputSchema'] };
  });
}
