import { artifactAddress, type Execution } from '@shared/execution';
import type { Session } from '@shared/session';

export function sessionRecord(id: string, facts: Partial<Session> = {}): Session {
  return {
    id,
    name: id,
    workspace: `/code/${id}`,
    mode: 'edits',
    tier: 'workspace-write',
    tier_pinned: false,
    paused: false,
    archived: false,
    created_at: 0,
    last_active_at: 0,
    owners: ['/root'],
    connected: false,
    withheld: [],
    ...facts,
  };
}

/** A confined command that succeeded, unless `facts` say otherwise. */
export function executionRecord(
  id: string,
  sessionId: string,
  facts: Partial<Execution> = {},
): Execution {
  const { created_at = 0 } = facts;
  return {
    execution_id: id,
    session_id: sessionId,
    owner: '/root',
    kind: 'bash',
    command: 'true',
    cwd: `/code/${sessionId}`,
    tty: false,
    durable: false,
    state: 'finished',
    ending: 'exited',
    exit_code: 0,
    outcome: 'success',
    sandbox: { tier: 'workspace-write', enforcement: 'full', network: false, grants: [] },
    hints: [],
    yielded: false,
    created_at,
    started_at: created_at,
    finished_at: created_at,
    wall_ms: 0,
    output_bytes: 0,
    output_lines: 0,
    artifact: artifactAddress(sessionId, id),
    ...facts,
  };
}
