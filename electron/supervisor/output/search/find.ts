import { MAX_FOUND } from '@shared/api/output';
import { WatchdeckError } from '@shared/errors';
import type { SpoolReader } from '../spool-reader';
import { literalPattern } from './patterns';
import { contentsOf, ripgrep } from './ripgrep';

/** The offset of every occurrence of a text in one spool. */
export async function findText(
  reader: SpoolReader,
  text: string,
  signal: AbortSignal,
): Promise<number[]> {
  const { lines, complaint } = await ripgrep({
    pattern: literalPattern(text.replace(/[\0\r\n]/g, ' ')),
    args: ['--only-matching', '--byte-offset', '--no-line-number', '-'],
    input: contentsOf(reader),
    maxLines: MAX_FOUND,
    signal,
  });
  if (complaint !== undefined) throw new WatchdeckError('search_failed', complaint);
  return lines.map((line) => Number.parseInt(line, 10));
}
