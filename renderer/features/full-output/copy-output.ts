import { formatBytes } from '@shared/display/quantities';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { KIB, MIB } from '@shared/limits';
import { call, desktop } from '../../stores/api';
import { plainOutput } from '../../ui/ansi';

/** More would freeze whatever it is pasted into. */
const MAX_COPIED_BYTES = 16 * MIB;
/** Small enough to be made plain between two frames. */
const PAGE_BYTES = 256 * KIB;

/** Puts the whole output on the clipboard as it reads, without its escape sequences. */
export async function copyOutput(host: string, execution: Execution): Promise<void> {
  const { execution_id, output_bytes } = execution;
  if (output_bytes > MAX_COPIED_BYTES) {
    const message = `Copy takes up to ${formatBytes(MAX_COPIED_BYTES)}. Select a part, or save it to a file.`;
    throw new WatchdeckError('too_large', message);
  }
  const decoder = new TextDecoder();
  let text = '';
  let unfinishedLine = '';
  for (let offset = 0; offset < output_bytes; ) {
    const page = await call(host, 'output.read', { execution_id, offset, max_bytes: PAGE_BYTES });
    const bytes = Uint8Array.from(atob(page.base64), (character) => character.charCodeAt(0));
    const decoded = decoder.decode(bytes, { stream: true });
    const linesEnd = decoded.lastIndexOf('\n') + 1;
    if (linesEnd > 0) text += plainOutput(unfinishedLine + decoded.slice(0, linesEnd));
    unfinishedLine = (linesEnd > 0 ? '' : unfinishedLine) + decoded.slice(linesEnd);
    offset = page.next_offset;
  }
  await desktop('clipboard.write', { text: text + plainOutput(unfinishedLine + decoder.decode()) });
}
