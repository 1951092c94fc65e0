import type { Snapshot } from '@shared/api/events';
import type { Card } from '@shared/approval';
import { NO_GRANTS } from '@shared/boundary';

export function sampleCard(id: string, overrides: Partial<Card> = {}): Card {
  return {
    id,
    execution_id: `run-${id}`,
    session_id: 'session',
    owner: '/root',
    kind: 'grant',
    command: 'npm install',
    cwd: '/work',
    tty: false,
    reason: 'It asks for the network.',
    confined: true,
    grants: NO_GRANTS,
    warnings: [],
    created_at: 0,
    ...overrides,
  };
}

export function sampleSnapshot(sequence: number, cards: Card[] = []): Snapshot {
  const features = {
    unix_socket_rules: true,
    abstract_socket_scope: true,
    session_loopback: true,
    overlays: true,
    process_limit: true,
    memory_limit: true,
  };
  const sandbox = { available: true, backend: 'bubblewrap', features };
  const status = { sandbox, paused: false, keep_awake: false, alerts: [], home: '/home/me' };
  return { sequence, status, sessions: [], executions: [], cards };
}
