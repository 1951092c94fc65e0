import type { Database } from './database';

/** The transcript's events about turns. */
export class TurnStore {
  constructor(private readonly database: Database) {}

  /** The session's last turn, unless its end has been recorded. */
  openTurnId(sessionId: string): string | undefined {
    const last = this.database.get<{ kind: string; turn_id: string }>(
      `SELECT detail ->> 'kind' AS kind, detail ->> 'turn_id' AS turn_id FROM transcript_events
       WHERE session_id = ? AND detail ->> 'kind' IN ('prompt', 'turn_end') ORDER BY id DESC LIMIT 1`,
      sessionId,
    );
    return last?.kind === 'prompt' ? last.turn_id : undefined;
  }
}
