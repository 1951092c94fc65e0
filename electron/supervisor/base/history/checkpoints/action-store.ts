import type { RecordedAction } from '@shared/changes';
import type { CheckpointDatabase } from './checkpoint-database';
import type { Transition } from './file-state';

export interface ActionRecord extends RecordedAction {
  turn_id?: string;
  owner: string;
  /** The only paths that it writes, where they are known beforehand. */
  paths?: string[];
  ended_at?: number;
  /** Why it has no checkpoint. */
  missing?: string;
  /** Where its changes may be incomplete. */
  gap?: string;
  /** What it did that an undo does not take back. */
  stays?: string[];
  /** For an undo: the id that the operator named, and the actions whose changes it takes back. */
  undoes?: { id: string; actions: string[] };
}

export interface ActionSelection {
  /** Began before this time. */
  before: number;
  session_id?: string;
  workspace?: string;
}

/** The actions that an id stands for: itself, or those of a turn or a session. */
export const ACTIONS_OF_ID = '(actions.id = :id OR turn_id = :id OR session_id = :id)';

export class ActionStore {
  /** Records that a full disk kept out. They are read as if they were stored. */
  private readonly held = new Map<string, ActionRecord>();

  constructor(private readonly database: CheckpointDatabase) {}

  /** For what happens whether or not it is stored. Where this throws, a later call stores it. */
  saveOrHold(action: ActionRecord): void {
    this.held.set(action.id, action);
    for (const each of this.held.values()) {
      this.save(each);
      this.held.delete(each.id);
    }
  }

  save(action: ActionRecord): void {
    const { id, session_id, turn_id = null, workspace, at, ended_at } = action;
    const sql = `INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, NULL) ON CONFLICT DO UPDATE
      SET is_open = excluded.is_open, facts = excluded.facts,
        journal = iif(excluded.is_open, journal, NULL)`;
    const isOpen = Number(ended_at === undefined);
    const values = [id, session_id, turn_id, workspace, at, isOpen, JSON.stringify(action)];
    this.database.statement(sql).run(...values);
  }

  /** Oldest first. */
  of(id: string): ActionRecord[] {
    const stored = this.select(`${ACTIONS_OF_ID} ORDER BY rowid`, { id });
    const held = [...this.held.values()].filter((action) =>
      [action.id, action.turn_id, action.session_id].includes(id),
    );
    return [...new Map([...stored, ...held].map((action) => [action.id, action])).values()];
  }

  open(): ActionRecord[] {
    return this.select('is_open', {}).filter(({ id }) => !this.held.has(id));
  }

  /** What an undo is about to write, so that it can be completed after a crash. */
  setJournal(id: string, writes: Transition[]): void {
    const sql = 'UPDATE actions SET journal = ? WHERE id = ?';
    this.database.statement(sql).run(JSON.stringify(writes), id);
  }

  journal(id: string): Transition[] | undefined {
    const sql = 'SELECT journal FROM actions WHERE id = ?';
    const journal = this.database.statement<string | null>(sql).pluck().get(id);
    return journal ? (JSON.parse(journal) as Transition[]) : undefined;
  }

  /** The time before which the older half of the finished actions with changes began. */
  medianTime(): number | undefined {
    const finished = `FROM actions WHERE NOT is_open
      AND EXISTS (SELECT 1 FROM changes WHERE action_id = actions.id)`;
    const sql = `SELECT at ${finished} ORDER BY at LIMIT 1 OFFSET (SELECT count(*) / 2 ${finished})`;
    return this.database.statement<number>(sql).pluck().get();
  }

  /** Removes finished actions with their changes, and counts those that had any. */
  remove({ before, session_id, workspace }: ActionSelection): number {
    const selected = `FROM actions WHERE NOT is_open AND at < ?
      AND session_id = coalesce(?, session_id) AND workspace = coalesce(?, workspace)`;
    const values = [before, session_id ?? null, workspace ?? null];
    const counting = `SELECT count(*) ${selected}
      AND EXISTS (SELECT 1 FROM changes WHERE action_id = actions.id)`;
    const changes =
      this.database
        .statement<number>(counting)
        .pluck()
        .get(...values) ?? 0;
    this.database.statement(`DELETE ${selected}`).run(...values);
    const totals = `DELETE FROM session_files
      WHERE NOT EXISTS (SELECT 1 FROM actions WHERE session_id = session_files.session_id)`;
    if (changes > 0) this.database.statement(totals).run();
    return changes;
  }

  private select(condition: string, parameters: object): ActionRecord[] {
    const statement = this.database.statement<string>(
      `SELECT facts FROM actions WHERE ${condition}`,
    );
    const rows = statement.pluck().all(parameters);
    return rows.map((facts) => JSON.parse(facts) as ActionRecord);
  }
}
