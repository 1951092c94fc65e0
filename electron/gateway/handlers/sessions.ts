import type { sessionsApi } from '@shared/api/sessions';
import { WatchdeckError } from '@shared/errors';
import { ROOT_OWNER } from '@shared/session';
import { executionIdOf } from '@shared/transcript/project';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function sessionHandlers(supervisor: Supervisor): Handlers<typeof sessionsApi> {
  const { sessions, executions, mailbox, transcript } = supervisor;
  return {
    'sessions.list': () => sessions.all(),
    'sessions.create': (options) => sessions.create(options),
    'sessions.update': ({ session_id, ...settings }) => {
      const given = Object.entries(settings).filter(([, value]) => value !== undefined);
      const pin = settings.tier === undefined ? {} : { tier_pinned: true };
      const session = sessions.update(session_id, { ...Object.fromEntries(given), ...pin });
      if (settings.mode === undefined && settings.tier === undefined) {
        return { session, older_authority: [] };
      }
      const older_authority = executions.withOlderAuthority(session_id);
      executions.rejudge(session_id);
      return { session, older_authority };
    },
    'sessions.close': ({ session_id }) => supervisor.closeSession(session_id),
    'sessions.send': ({ session_id, owner = ROOT_OWNER, text, key }) => {
      const { owners } = sessions.getOpen(session_id);
      if (!owners.includes(owner)) {
        const message = `Session ${session_id} has no agent ${owner}. Its agents are ${owners.join(', ')}.`;
        throw new WatchdeckError('unknown_owner', message);
      }
      const to = { sessionId: session_id, owner };
      const id = mailbox.post(to, { kind: 'message', text, wakes: true }, key);
      return { status: id === undefined ? 'duplicate' : 'sent' };
    },
    'sessions.transcript': (page) => {
      sessions.get(page.session_id);
      const { events, hasOlder } = transcript.page(page);
      const ids = new Set(events.flatMap((event) => executionIdOf(event) ?? []));
      const named = [...ids].flatMap((id) => executions.find(id) ?? []);
      return { events, executions: named, has_older: hasOlder };
    },
  };
}
