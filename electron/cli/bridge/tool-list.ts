import type { Tool } from '@modelcontextprotocol/server';
import { toolAnnotations } from '@shared/tools/annotations';
import { type ToolName, toolCatalog } from '@shared/tools/catalog';
import { z } from 'zod';

/** No model comes near these limits, and a call that passes one is told so. */
function withoutLimits({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  delete jsonSchema.minLength;
  delete jsonSchema.maxLength;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

export function listTools(): Tool[] {
  return Object.entries(toolCatalog).map(([name, { description, input }]) => {
    const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, {
      io: 'input',
      override: withoutLimits,
    });
    const annotations = toolAnnotations[name as ToolName];
    return { name, description, inputSchema: inputSchema as Tool['inputSchema'], annotations };
  });
}
