import type { CheckpointDatabase } from './checkpoint-database';
import { type FileState, omissionOf } from './file-state';

export interface Entry {
  state: FileState;
  /** An equal version does not prove that the content is the same, so the next scan reads it. */
  recheck: boolean;
}

interface Row {
  name: string;
  state: string;
  recheck: number;
}

const PATH_COLUMN = "iif(folder = '', name, folder || '/' || name)";

function toEntry({ state, recheck }: Row): Entry {
  return { state: JSON.parse(state) as FileState, recheck: recheck === 1 };
}

/** The workspaces whose latest state is kept, with when each was last used. */
export function keptWorkspaces(database: CheckpointDatabase): { root: string; used_at: number }[] {
  const sql = 'SELECT root, used_at FROM workspaces ORDER BY used_at';
  return database.statement<{ root: string; used_at: number }>(sql).all();
}

export function forgetWorkspace(database: CheckpointDatabase, root: string): void {
  const sql = 'DELETE FROM entries WHERE workspace = (SELECT id FROM workspaces WHERE root = ?)';
  database.statement(sql).run(root);
  database.statement('DELETE FROM workspaces WHERE root = ?').run(root);
}

export function leftOutPaths(database: CheckpointDatabase, root: string, limit: number): string[] {
  const sql = `SELECT ${PATH_COLUMN} AS path FROM entries INDEXED BY entries_left_out
    WHERE left_out AND workspace = (SELECT id FROM workspaces WHERE root = ?) AND name != '.git'
    ORDER BY length(path), path LIMIT ?`;
  return database.statement<string>(sql).pluck().all(root, limit);
}

/** One workspace as it was last seen. It stays on the disk, so memory does not grow with the tree. */
export class EntryStore {
  private id: number | undefined;

  constructor(
    private readonly database: CheckpointDatabase,
    private readonly root: string,
  ) {}

  /** Call it before any other method. */
  markUsed(now: number): void {
    const sql = `INSERT INTO workspaces (root, used_at) VALUES (?, ?)
      ON CONFLICT DO UPDATE SET used_at = excluded.used_at RETURNING id`;
    [this.id] = this.database.statement<number>(sql).pluck().all(this.root, now);
  }

  find(folder: string, name: string): Entry | undefined {
    const sql = `SELECT name, state, recheck FROM entries
      WHERE workspace = ? AND folder = ? AND name = ?`;
    const row = this.database.statement<Row>(sql).get(this.id, folder, name);
    return row && toEntry(row);
  }

  namesIn(folder: string): string[] {
    const sql = 'SELECT name FROM entries WHERE workspace = ? AND folder = ?';
    return this.database.statement<string>(sql).pluck().all(this.id, folder);
  }

  pathsOfInode(inode: string): string[] {
    const sql = `SELECT ${PATH_COLUMN} FROM entries INDEXED BY entries_by_inode
      WHERE inode = ? AND workspace = ?`;
    return this.database.statement<string>(sql).pluck().all(inode, this.id);
  }

  save(folder: string, name: string, { state, recheck }: Entry): void {
    const inode = state.type === 'file' ? inodeOf(state.version) : null;
    const flags = [recheck, state.type === 'folder' && omissionOf(state) !== undefined].map(Number);
    this.database
      .statement('INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(this.id, folder, name, JSON.stringify(state), inode, ...flags);
  }

  remove(folder: string, name: string): void {
    const sql = 'DELETE FROM entries WHERE workspace = ? AND folder = ? AND name = ?';
    this.database.statement(sql).run(this.id, folder, name);
  }
}

export function inodeOf(version: string): string {
  return version.slice(0, version.indexOf(':'));
}
