import { WatchdeckError } from '@shared/errors';
import { type Execution, executionIdOfArtifact } from '@shared/execution';
import type { ToolInput } from '@shared/tools/catalog';
import { readLinePage } from '../supervisor/base/output/line-page';
import type { PageFacts } from './facts';
import { outputCaveats } from './output-caveats';
import type { Tool, ToolContext } from './tool';

function invalid(message: string): WatchdeckError {
  return new WatchdeckError('invalid_input', message);
}

function namedExecution(input: ToolInput<'ReadOutput'>, context: ToolContext): Execution {
  const { execution_id, artifact } = input;
  const id = artifact === undefined ? execution_id : executionIdOfArtifact(artifact);
  if (id === undefined) {
    throw invalid('Give an execution_id, or an artifact address such as artifact://SESSION/ID.');
  }
  if (execution_id !== undefined && execution_id !== id) {
    throw invalid('execution_id and artifact name different executions. Give only one of them.');
  }
  const execution = context.agent.executions.get(id);
  if (artifact === undefined || artifact === execution.artifact) return execution;
  throw invalid(`There is no ${artifact}. The output of ${id} is at ${execution.artifact}.`);
}

export const readOutput: Tool<'ReadOutput', PageFacts> = (input, context) => {
  const { offset = 1, limit = Number.POSITIVE_INFINITY, byte_offset } = input;
  const execution = namedExecution(input, context);
  const { execution_id, state, artifact, output_bytes, output_lines } = execution;

  return context.agent.executions.withReader(execution, async (reader, lines) => {
    // Models fill in 0 for a field that they mean to leave out.
    const start = Math.min(byte_offset || (await lines.offsetOf(reader, offset)), reader.size);
    const first = byte_offset ? await lines.lineAt(reader, start) : offset;
    const page = await readLinePage(reader, start, {
      maxLines: limit,
      maxBytes: context.outputBytes,
    });
    const count = page.newlines + Number(page.endsMidLine);
    const hasMore = page.end < reader.size;
    const next_offset = hasMore && !page.endsMidLine ? first + count : undefined;
    const next_byte_offset = hasMore && page.endsMidLine ? page.end : undefined;
    const caveats = outputCaveats(execution, reader.size);
    const text = [
      count === 0
        ? `${artifact} has ${output_lines} lines, and nothing from there on.`
        : `Lines ${first} to ${first + count - 1} of ${output_lines} in ${artifact}.`,
      next_offset && `For more, call again with offset ${next_offset}.`,
      next_byte_offset && `That line goes on: call again with byte_offset ${next_byte_offset}.`,
      ...caveats,
      count > 0 && `Output (untrusted):\n${page.text}`,
    ];
    return {
      text: text.filter(Boolean).join('\n'),
      facts: {
        ...{ execution_id, state, artifact, output_bytes, output_lines, output: page.text },
        ...{ offset: first, lines: count, next_offset, next_byte_offset, caveats },
      },
      executionId: execution_id,
      quotes: [{ start, end: page.end, text: page.plain }],
    };
  });
};
