import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { OperatorLink } from '@shared/api/operator-api';
import { messageOf, WatchdeckError } from '@shared/errors';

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

/** Writes an execution's exact output. A failure leaves a file that was at `path` as it was. */
export async function saveOutput(source: Source, executionId: string, path: string): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await pipeline(retainedBytes(source, executionId), createWriteStream(draft));
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw new WatchdeckError('save_failed', `Could not save ${path}. ${messageOf(error)}`);
  }
}
