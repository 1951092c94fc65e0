import { join } from 'node:path';
import { log } from '../runtime/log';
import { storedKey } from '../runtime/stored-key';
import type { Database } from './database';
import { seal, unseal } from './sealed-text';

type Variables = Record<string, string>;

/** The sessions' environments, which can hold passwords. Their key is a file beside the database. */
export class EnvironmentStore {
  private loadedKey: Buffer | undefined;

  constructor(
    private readonly database: Database,
    private readonly stateFolder: string,
  ) {
    try {
      this.sealEarlierOnes();
    } catch (error) {
      log.warn(
        'The stored environments could not be encrypted. The next start tries again.',
        error,
      );
    }
  }

  set(id: string, environment: Variables | undefined): void {
    const stored = environment === undefined ? null : seal(JSON.stringify(environment), this.key);
    this.database.run('UPDATE sessions SET environment = ? WHERE id = ?', stored, id);
  }

  /** Undefined also where the key is lost. */
  get(id: string): Variables | undefined {
    const sql = 'SELECT environment FROM sessions WHERE id = ?';
    const stored = this.database.get<{ environment: string | null }>(sql, id)?.environment;
    const text = stored?.startsWith('{') ? stored : stored && unseal(stored, this.key);
    return text ? (JSON.parse(text) as Variables) : undefined;
  }

  private get key(): Buffer {
    this.loadedKey ??= storedKey(join(this.stateFolder, 'environment-key'));
    return this.loadedKey;
  }

  /** Format 1 stored them as plain JSON, and left those of closed sessions in free pages. */
  private sealEarlierOnes(): void {
    const flag = "FROM flags WHERE name = 'plain_environments'";
    if (this.database.get(`SELECT 1 ${flag}`) === undefined) return;
    const plain = this.database.all<{ id: string }>(
      "SELECT id FROM sessions WHERE environment LIKE '{%'",
    );
    for (const { id } of plain) this.set(id, this.get(id));
    this.database.run('VACUUM');
    this.database.run(`DELETE ${flag}`);
    this.database.get('PRAGMA wal_checkpoint(TRUNCATE)');
  }
}
