import type { TaskRun } from '@shared/task';
import type { Database } from './database';

export interface StoredRun extends Omit<TaskRun, 'execution'> {
  execution_id?: string;
}
export type RunDraft = Omit<StoredRun, 'id'>;

/** How far a task has come through its schedule. */
export interface Progress {
  /** The schedule that this is about. */
  signature: string;
  /** Where an interval is counted from. */
  anchor: number;
  /** Slots up to here are dealt with. Absent while the task is disabled or not in the file. */
  cursor?: number;
}

interface Row {
  id: number;
  task: string;
  facts: string;
}

function toRun({ id, task, facts }: Row): StoredRun {
  return { ...(JSON.parse(facts) as RunDraft), id, task };
}

/** The task is in its column alone, where a new name replaces it. */
function factsOf(draft: RunDraft): string {
  return JSON.stringify({ ...draft, task: undefined });
}

export class TaskStore {
  constructor(private readonly database: Database) {}

  progress(): Map<string, Progress> {
    const sql = 'SELECT task, facts FROM task_progress';
    const rows = this.database.all<{ task: string; facts: string }>(sql);
    return new Map(rows.map(({ task, facts }) => [task, JSON.parse(facts) as Progress]));
  }

  setProgress(task: string, progress: Progress): void {
    const sql = 'INSERT OR REPLACE INTO task_progress (task, facts) VALUES (?, ?)';
    this.database.run(sql, task, JSON.stringify(progress));
  }

  /** Throws where the task has had a run for that slot. */
  insert(draft: RunDraft): StoredRun {
    const { lastInsertRowid } = this.database.run(
      'INSERT INTO task_runs (task, slot, status, facts) VALUES (?, ?, ?, ?)',
      draft.task,
      draft.slot ?? null,
      draft.status,
      factsOf(draft),
    );
    return { ...draft, id: Number(lastInsertRowid) };
  }

  update({ id, ...draft }: StoredRun): void {
    const sql = 'UPDATE task_runs SET slot = ?, status = ?, facts = ? WHERE id = ?';
    this.database.run(sql, draft.slot ?? null, draft.status, factsOf(draft), id);
  }

  /** A run whose slot an earlier task of the new name has had stays under the old one. */
  rename(from: string, to: string): void {
    this.database.transaction(() => {
      this.database.run('UPDATE OR IGNORE task_runs SET task = ? WHERE task = ?', to, from);
      this.database.run('UPDATE OR REPLACE task_progress SET task = ? WHERE task = ?', to, from);
    });
  }

  noteRemoval(task: string, work: string): void {
    this.database.run(
      'INSERT OR REPLACE INTO removed_tasks (task, work) VALUES (?, ?)',
      task,
      work,
    );
  }

  /** Forgets that a task of this name was removed, and gives the work that it did. */
  takeRemoval(task: string): string | undefined {
    const sql = 'DELETE FROM removed_tasks WHERE task = ? RETURNING work';
    return this.database.get<{ work: string }>(sql, task)?.work;
  }

  hasFired(task: string, slot: number): boolean {
    const sql = `SELECT 1 FROM task_runs WHERE task = ? AND slot = ? AND status != 'skipped'`;
    return this.database.get(sql, task, slot) !== undefined;
  }

  /** Newest first. */
  runs(task: string, limit: number): StoredRun[] {
    const sql = 'SELECT id, task, facts FROM task_runs WHERE task = ? ORDER BY id DESC LIMIT ?';
    return this.database.all<Row>(sql, task, limit).map(toRun);
  }

  find(id: number): StoredRun | undefined {
    const row = this.database.get<Row>('SELECT id, task, facts FROM task_runs WHERE id = ?', id);
    return row && toRun(row);
  }

  lastFired(task: string): StoredRun | undefined {
    const sql = `SELECT id, task, facts FROM task_runs
                 WHERE task = ? AND status != 'skipped' ORDER BY id DESC LIMIT 1`;
    const row = this.database.get<Row>(sql, task);
    return row && toRun(row);
  }

  unfinished(): StoredRun[] {
    const sql = `SELECT id, task, facts FROM task_runs WHERE status = 'running'`;
    return this.database.all<Row>(sql).map(toRun);
  }
}
