import type { Card } from '../approval';
import { NO_GRANTS } from '../boundary';
import type { Execution } from '../execution';
import type { TranscriptDetail, TranscriptEvent } from '../transcript-event';

export const CONFINED: Execution['sandbox'] = {
  tier: 'workspace-write',
  enforcement: 'full',
  network: false,
  grants: [],
};

/** A foreground command that succeeded, but for the given fields. */
export function anExecution(fields: Partial<Execution> = {}): Execution {
  const unfinished = fields.state !== undefined && fields.state !== 'finished';
  const exited = !unfinished && (fields.ending ?? 'exited') === 'exited';
  return {
    execution_id: 'x1',
    session_id: 's1',
    owner: '/root',
    kind: 'bash',
    command: 'npm test',
    cwd: '/home/ada/shop',
    tty: false,
    durable: false,
    state: 'finished',
    ...(exited && { ending: 'exited', exit_code: 0, outcome: 'success' }),
    sandbox: CONFINED,
    hints: [],
    yielded: false,
    created_at: 0,
    started_at: 0,
    output_bytes: 0,
    output_lines: 0,
    artifact: 'artifact://s1/x1',
    ...fields,
  };
}

export function anEvent(
  id: number,
  detail: TranscriptDetail,
  fields: Partial<TranscriptEvent> = {},
): TranscriptEvent {
  return { id, session_id: 's1', owner: '/root', at: id, detail, ...fields };
}

export function aCard(fields: Partial<Card> = {}): Card {
  return {
    id: 'c1',
    execution_id: 'x1',
    session_id: 's1',
    owner: '/root',
    kind: 'grant',
    command: 'npm install',
    cwd: '/home/ada/shop',
    tty: false,
    reason: 'It asks for more reach.',
    confined: true,
    grants: NO_GRANTS,
    warnings: [],
    created_at: 0,
    ...fields,
  };
}
