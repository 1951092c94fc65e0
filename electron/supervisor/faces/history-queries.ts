import { setImmediate as nextTurn } from 'node:timers/promises';
import type { HistoryFilter } from '@shared/api/history';
import { MAX_COUNTED } from '@shared/api/history';
import type { OutputOf, ParsedInputOf } from '@shared/api/operator-api';
import { auditRecord } from '@shared/audit/record';
import { executionIdOf } from '@shared/transcript/project';
import { ArchiveStore } from '../base/history/archive-store';
import { listExecutions, scanHistory } from '../base/history/execution-queries';
import { recentActivity } from '../base/history/recent-activity';
import { SessionStore } from '../base/history/session-store';
import { TurnStore } from '../base/history/turn-store';
import type { Supervisor } from '../supervisor';

/** As many as a list can offer. */
const MAX_LISTED_SESSIONS = 2000;
/** A few milliseconds of reading, between which commands get their turn. */
const COUNT_PAGE = 250;

/** What the operator can read of the past. */
export class HistoryQueries {
  private readonly archive: ArchiveStore;
  private readonly sessionStore: SessionStore;

  constructor(private readonly supervisor: Supervisor) {
    this.archive = new ArchiveStore(supervisor.services.database);
    this.sessionStore = new SessionStore(supervisor.services.database);
  }

  list({ before, limit, ...filter }: ParsedInputOf<'history.list'>): OutputOf<'history.list'> {
    const { services, executions, sessions } = this.supervisor;
    if (filter.session_id !== undefined) sessions.get(filter.session_id);
    const { rows, next } = listExecutions(services.database, filter, { before, limit });
    // What has not finished, or whose ending could not be stored yet, is newer in memory.
    const current = rows.map(({ execution }) =>
      execution.state === 'finished' ? execution : executions.get(execution.execution_id),
    );
    return { executions: current, next };
  }

  audit(request: ParsedInputOf<'history.audit'>): OutputOf<'history.audit'> {
    const { sessions, approvals } = this.supervisor;
    const { executions, next } = this.list(request);
    const records = executions.map((execution) => {
      const decisions = approvals.decisionsOn(execution.execution_id);
      return auditRecord(execution, sessions.get(execution.session_id), decisions);
    });
    return { records, next };
  }

  turns({ before, limit, ...filter }: ParsedInputOf<'history.turns'>): OutputOf<'history.turns'> {
    const { services, sessions } = this.supervisor;
    if (filter.session_id !== undefined) sessions.get(filter.session_id);
    return new TurnStore(services.database).page(filter, { before, limit });
  }

  activity({ since, until }: ParsedInputOf<'history.activity'>): OutputOf<'history.activity'> {
    return this.archive.periods(since, until);
  }

  async count(filter: HistoryFilter, signal: AbortSignal): Promise<number> {
    let count = 0;
    for (const rows of scanHistory(this.supervisor.services.database, filter, COUNT_PAGE, 'all')) {
      count += rows.length;
      if (count >= MAX_COUNTED) return MAX_COUNTED;
      await nextTurn(undefined, { signal });
    }
    return count;
  }

  recentActivity(): OutputOf<'sessions.activity'> {
    const { database, clock } = this.supervisor.services;
    return recentActivity(database, clock.now());
  }

  sessions(): OutputOf<'history.sessions'> {
    const open = this.sessionStore.open().toReversed();
    const closed = this.sessionStore.recentlyClosed(MAX_LISTED_SESSIONS);
    return [...open, ...closed].map(({ id, name, title = name, workspace, task }) => ({
      id,
      name: title,
      workspace,
      task,
    }));
  }

  transcript(page: ParsedInputOf<'sessions.transcript'>): OutputOf<'sessions.transcript'> {
    const { sessions, transcript, executions } = this.supervisor;
    sessions.get(page.session_id);
    const { events, hasOlder } = transcript.page(page);
    const ids = new Set(events.flatMap((event) => executionIdOf(event) ?? []));
    const named = [...ids].flatMap((id) => executions.find(id) ?? []);
    return { events, executions: named, has_older: hasOlder };
  }
}
