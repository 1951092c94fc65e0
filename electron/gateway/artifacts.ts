import type { ArtifactEntry, ArtifactPage } from '@shared/api/agent-api';
import { WatchdeckError } from '@shared/errors';
import type { ToolInput } from '@shared/tools/catalog';
import { type Caller, isSameCaller, ownerOf } from '../supervisor/base/runtime/caller';
import type { Supervisor } from '../supervisor/supervisor';
import { callTool } from '../tools/call-tool';
import type { ToolContext } from '../tools/tool';

/** A listing looks back this far. An older artifact can still be read by its address. */
const LISTED_EVENTS = 200;

/** The caller's latest executions that printed something, newest first. */
export function listArtifacts(
  supervisor: Pick<Supervisor, 'transcript' | 'executions'>,
  caller: Caller,
): ArtifactEntry[] {
  const page = { session_id: caller.sessionId, owner: caller.owner, limit: LISTED_EVENTS };
  const ids = supervisor.transcript
    .page(page)
    .events.flatMap(({ detail }) => ('execution_id' in detail && detail.execution_id) || []);
  return [...new Set(ids)]
    .reverse()
    .flatMap((id) => supervisor.executions.find(id) ?? [])
    .filter((execution) => execution.output_bytes > 0 && isSameCaller(caller, ownerOf(execution)))
    .map(({ artifact, execution_id, output_bytes }) => ({ artifact, execution_id, output_bytes }));
}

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
