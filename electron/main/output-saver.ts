import type { OperatorLink } from '@shared/api/operator-api';
import { writeWholeFile } from '../gateway/whole-file';

type Source = Pick<OperatorLink, 'call'>;

/** Stops at what had been printed when it began, as a live command may never end. */
async function* retainedBytes(source: Source, executionId: string): AsyncGenerator<Buffer> {
  const { execution } = await source.call('executions.get', { execution_id: executionId });
  let offset = 0;
  do {
    const page = await source.call('output.read', { execution_id: executionId, offset });
    const bytes = Buffer.from(page.base64, 'base64');
    yield bytes;
    if (page.done || bytes.length === 0) return;
    offset += bytes.length;
  } while (offset < execution.output_bytes);
}

export function saveOutput(source: Source, executionId: string, path: string): Promise<void> {
  return writeWholeFile(path, retainedBytes(source, executionId));
}
