import { useHosts } from '../../stores/hosts';
import { type SessionRef, selectSession, useNavigation } from '../../stores/navigation';
import { groupByRepository } from './session-groups';

/** The current sessions, as the sidebar lists them. */
function listedSessions(): SessionRef[] {
  const { hosts, states } = useHosts.getState();
  return hosts.flatMap(({ name: host }) =>
    groupByRepository(states.get(host)?.sessions.values() ?? [])
      .flatMap((group) => group.sessions)
      .map((session) => ({ host, sessionId: session.id })),
  );
}

export function stepSession(step: 1 | -1): void {
  const sessions = listedSessions();
  const { selection } = useNavigation.getState();
  const index = sessions.findIndex(
    ({ host, sessionId }) => host === selection?.host && sessionId === selection.sessionId,
  );
  const next = sessions.at(index < 0 ? 0 : (index + step) % sessions.length);
  if (next) selectSession(next);
}

/** Selects the first session whenever the selected one does not exist. */
export function keepASessionSelected(): void {
  useHosts.subscribe(({ hosts, states }) => {
    const { selection } = useNavigation.getState();
    if (selection && hosts.some(({ name }) => name === selection.host)) {
      // A host that has not answered yet may still have it.
      if (states.get(selection.host)?.sessions.has(selection.sessionId) !== false) return;
    }
    const [first] = listedSessions();
    if (first || selection) useNavigation.setState({ selection: first });
  });
}
