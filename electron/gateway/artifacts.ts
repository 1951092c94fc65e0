import type { ArtifactPage } from '@shared/api/agent-api';
import { WatchdeckError } from '@shared/errors';
import type { ToolInput } from '@shared/tools/catalog';
import { callTool } from '../tools/call-tool';
import type { ToolContext } from '../tools/tool';

/** A call of `ReadOutput` on which no mail rides. */
export async function readArtifact(
  input: ToolInput<'ReadOutput'>,
  context: ToolContext,
): Promise<ArtifactPage> {
  const { facts } = await callTool('ReadOutput', input, context);
  if (!('output' in facts)) throw new WatchdeckError(facts.error.code, facts.error.message);
  const { output, next_offset, next_byte_offset, caveats } = facts;
  const query =
    (next_offset && `offset=${next_offset}`) ||
    (next_byte_offset && `byte_offset=${next_byte_offset}`);
  const more = query ? [`The output goes on at ${input.artifact}?${query}`] : [];
  return { text: output, notes: [...more, ...caveats] };
}
