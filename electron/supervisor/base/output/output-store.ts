import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import type { Services } from '../services';
import { isCompressible, writeCompressedCopy } from './compression';
import { LineIndex } from './line-index';
import { Spool, samplesPath } from './spool';
import { compressedPath, EMPTY_SPOOL, openSpool, type SpoolReader } from './spool-reader';
import { StorageMeter } from './storage-meter';

export type SpoolOwner = Pick<Execution, 'session_id' | 'execution_id'>;

export interface SpoolFile {
  path: string;
  bytes: number;
  isCompressed: boolean;
}

const MAX_LINE_INDEXES = 64;

function fileAt(path: string, isCompressed: boolean): SpoolFile | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { path, bytes: stats.size, isCompressed };
}

export function outputMissing({ execution_id, output_removed }: Execution): WatchdeckError {
  const fate = output_removed ? 'was removed by a clean-up' : 'is missing from the disk';
  return new WatchdeckError('output_missing', `The output of ${execution_id} ${fate}.`);
}

/** Where every execution's bytes are. */
export class OutputStore {
  readonly folder: string;
  readonly meter: StorageMeter;
  private readonly lineIndexes = new Map<string, LineIndex>();
  private readonly openSpools = new Set<Spool>();
  private hadFolder: boolean;
  private readonly holds = new Set<Promise<unknown>>();

  constructor(private readonly services: Services) {
    this.folder = join(services.places.state, 'spools');
    this.hadFolder = existsSync(this.folder);
    this.meter = new StorageMeter(services);
  }

  /** The raw file, which is there from the first byte until the polling window has passed. */
  rawPath({ session_id, execution_id }: SpoolOwner): string {
    return join(this.folder, session_id, `${execution_id}.out`);
  }

  createSpool(execution: SpoolOwner): Spool {
    const limit = this.services.config.current.output_limit_bytes;
    const allowance = this.meter.allowanceFor(execution.execution_id);
    const spool = new Spool(this.rawPath(execution), limit, allowance);
    this.openSpools.add(spool);
    spool.closed.on(() => this.openSpools.delete(spool));
    spool.restored.on(() => this.reportDeletion());
    return spool;
  }

  /** Looks whether output was deleted from outside, and writes that of running commands again. */
  restoreDeleted(): void {
    const hasFolder = existsSync(this.folder);
    if (this.hadFolder && !hasFolder) this.reportDeletion();
    this.hadFolder = hasFolder;
    for (const spool of this.openSpools) spool.restoreIfDeleted();
  }

  /** How many bytes can be read, or undefined where the output is missing. */
  async retainedBytes(execution: Execution): Promise<number | undefined> {
    const reader = await this.open(execution);
    await reader?.close();
    return reader?.size;
  }

  /** Up to `length` exact bytes; none where the output is missing. */
  async read(execution: Execution, offset: number, length: number): Promise<Buffer> {
    const reader = (await this.open(execution)) ?? EMPTY_SPOOL;
    return reader.read(offset, length).finally(() => reader.close());
  }

  /** For several reads of one spool. Rejects where the output is missing. */
  async withReader<Result>(
    execution: Execution,
    work: (reader: SpoolReader, lines: LineIndex) => Promise<Result>,
  ): Promise<Result> {
    const reader = await this.open(execution);
    if (reader === undefined) throw outputMissing(execution);
    try {
      return await work(reader, this.lineIndex(execution.execution_id));
    } finally {
      await reader.close();
    }
  }

  /** Its file as it is now. Only inside `holdingFiles` is that sure to stay. */
  locate(execution: Execution): SpoolFile | undefined {
    const rawPath = this.rawPath(execution);
    const mayBeCompressed = isCompressible(execution.output_bytes);
    return (mayBeCompressed && fileAt(compressedPath(rawPath), true)) || fileAt(rawPath, false);
  }

  /** What its files take on the disk. */
  storedBytes(execution: Execution): number {
    if (execution.output_bytes === 0) return 0;
    const samples = fileAt(samplesPath(this.rawPath(execution)), false);
    return (this.locate(execution)?.bytes ?? 0) + (samples?.bytes ?? 0);
  }

  /** Compression deletes no file that `work` locates until it is done. */
  holdingFiles<Result>(work: () => Promise<Result>): Promise<Result> {
    const hold = work();
    this.holds.add(hold);
    return hold.finally(() => this.holds.delete(hold));
  }

  /** Only for a finished execution. Rejects with the raw file still in place. */
  async compress(execution: Execution, signal: AbortSignal): Promise<void> {
    const rawPath = this.rawPath(execution);
    if (!isCompressible(execution.output_bytes)) return;
    if (!(await writeCompressedCopy(rawPath, signal))) return;
    await Promise.allSettled(this.holds);
    await rm(rawPath, { force: true });
  }

  private reportDeletion(): void {
    this.services.alerts.raise({
      id: 'output-deleted',
      severity: 'error',
      text: `Output in ${this.folder} was deleted from outside. That of running commands is kept, and the rest shows as missing. To free space, use "watchdeck cleanup".`,
    });
  }

  private async open(execution: Execution): Promise<SpoolReader | undefined> {
    if (execution.output_bytes === 0) return EMPTY_SPOOL;
    return openSpool(this.rawPath(execution), execution.output_bytes);
  }

  private lineIndex(executionId: string): LineIndex {
    const index = this.lineIndexes.get(executionId) ?? new LineIndex();
    this.lineIndexes.delete(executionId);
    this.lineIndexes.set(executionId, index);
    const [oldest = executionId] = this.lineIndexes.keys();
    if (this.lineIndexes.size > MAX_LINE_INDEXES) this.lineIndexes.delete(oldest);
    return index;
  }
}
