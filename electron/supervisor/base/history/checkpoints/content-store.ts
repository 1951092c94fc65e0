import { createHash } from 'node:crypto';
import type { CheckpointDatabase } from './checkpoint-database';

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64url');
}

/** The contents of files, each kept once under its hash, whichever workspace it came from. */
export class ContentStore {
  constructor(private readonly database: CheckpointDatabase) {}

  has(hash: string): boolean {
    const sql = 'SELECT 1 FROM contents WHERE hash = ?';
    return this.database.statement(sql).get(hash) !== undefined;
  }

  /** Says whether it is new. */
  insert(hash: string, bytes: Buffer): boolean {
    const sql = 'INSERT OR IGNORE INTO contents VALUES (?, ?)';
    return this.database.statement(sql).run(hash, bytes).changes > 0;
  }

  /** Gives its hash. */
  add(bytes: Buffer): string {
    const hash = hashOf(bytes);
    this.insert(hash, bytes);
    return hash;
  }

  read(hash: string): Buffer {
    const sql = 'SELECT bytes FROM contents WHERE hash = ?';
    const bytes = this.database.statement<Buffer>(sql).pluck().get(hash);
    if (bytes !== undefined && hashOf(bytes) === hash) return bytes;
    throw new Error('its copy in the checkpoint store is missing or damaged');
  }

  /** While an undo is under way, only its journal names what it has merged, so nothing goes. */
  removeUnused(): void {
    const sql = `DELETE FROM contents
      WHERE NOT EXISTS (SELECT 1 FROM actions WHERE is_open AND journal IS NOT NULL)
      AND hash NOT IN (SELECT hash FROM (
        SELECT state ->> 'hash' AS hash FROM entries
        UNION ALL SELECT before ->> 'hash' FROM changes
        UNION ALL SELECT after ->> 'hash' FROM changes
      ) WHERE hash IS NOT NULL)`;
    this.database.statement(sql).run();
  }
}
