import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Execution } from '@shared/execution';
import type { Services } from '../runtime/services';
import { readSpool, Spool } from './spool';

export type SpoolOwner = Pick<Execution, 'session_id' | 'execution_id'>;

/** Where every execution's bytes are. */
export class OutputStore {
  constructor(private readonly services: Services) {}

  /** The raw file, which is there from the first byte until the polling window has passed. */
  rawPath({ session_id, execution_id }: SpoolOwner): string {
    return join(this.services.places.state, 'spools', session_id, `${execution_id}.out`);
  }

  createSpool(execution: SpoolOwner): Spool {
    return new Spool(this.rawPath(execution), this.services.config.current.output_limit_bytes);
  }

  /** How many bytes can be read, or undefined where the output is missing. */
  async retainedBytes(execution: Execution): Promise<number | undefined> {
    if (execution.output_bytes === 0) return 0;
    return statSync(this.rawPath(execution), { throwIfNoEntry: false })?.size;
  }

  async read(execution: Execution, offset: number, length: number): Promise<Buffer> {
    const available = Math.min(length, execution.output_bytes - offset);
    return readSpool(this.rawPath(execution), offset, available);
  }
}
